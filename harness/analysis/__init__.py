"""What stored cases say: summaries, the paired comparison and early stopping."""
