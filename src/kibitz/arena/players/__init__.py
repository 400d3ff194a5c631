"""From a spec to a player at the table: finding its class, and seating it here or in a process."""
