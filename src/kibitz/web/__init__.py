"""The web app. Its routes are the public surface; docs/players/web.md describes them."""
