"""Read a file of deals, and the settings that go with it. `lines` is the way in."""
