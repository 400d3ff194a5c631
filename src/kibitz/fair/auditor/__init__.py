"""Find a broken shuffle from its deals. docs/auditor.md lists the tests."""
