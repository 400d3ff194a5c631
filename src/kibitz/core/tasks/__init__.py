"""Long work: threads, child processes, progress and stopping."""
