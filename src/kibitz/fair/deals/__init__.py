"""Deals that anyone can verify. docs/hosts/deal-protocol.md is the specification."""
