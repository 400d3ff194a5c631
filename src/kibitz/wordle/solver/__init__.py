"""The least total of guesses, estimated and proved."""
