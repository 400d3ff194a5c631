"""The statistical tests. `suite` runs those that suit the deals."""
