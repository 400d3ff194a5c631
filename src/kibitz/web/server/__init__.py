"""What every route stands on: the guard, the store, jobs, engines and the pages' frame."""
