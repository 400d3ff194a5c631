"""Users' files and text, and the files that Kibitz stores."""
