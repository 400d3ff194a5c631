"""The headline table: Kibitz's speed on one thread, beside any peers that are given."""
