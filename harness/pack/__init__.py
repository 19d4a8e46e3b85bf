"""`ahc pack`: making the one file to submit, and checking that it is what was measured."""
