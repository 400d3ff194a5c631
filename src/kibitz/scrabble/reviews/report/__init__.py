"""A review as one HTML file: its template, script and style."""
