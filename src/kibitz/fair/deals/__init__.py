"""Deals that anyone can verify. docs/deal-protocol.md is the specification."""
