"""What the harness and its pictures need to know about AHC067."""
