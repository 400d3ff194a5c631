"""Playing the games of a match, on this machine's threads or on a cluster."""
