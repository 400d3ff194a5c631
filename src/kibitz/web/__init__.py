"""The web app. Its routes are the public surface; docs/web.md describes them."""
