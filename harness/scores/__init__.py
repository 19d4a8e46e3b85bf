"""Reading stored runs: their scales, features and curves, and which cases an option means."""
