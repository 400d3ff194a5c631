"""Reports as single HTML files, with their tables and plots."""
