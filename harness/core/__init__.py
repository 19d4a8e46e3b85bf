"""The values and the plumbing that every other part shares."""
