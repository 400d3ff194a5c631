"""`kibitz words`. The group and its short commands are in `commands`."""
