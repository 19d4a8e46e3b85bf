"""The two config formats, which both become steps."""
