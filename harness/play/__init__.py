"""A plan in, and events and stored cases out: runs, matches and their sides."""
