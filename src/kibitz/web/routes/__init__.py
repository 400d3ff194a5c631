"""The JSON API: check the request, call the library, shape the answer."""
