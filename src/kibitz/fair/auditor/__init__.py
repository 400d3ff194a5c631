"""Find a broken shuffle from its deals. docs/hosts/auditor.md lists the tests."""
