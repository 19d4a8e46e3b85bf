"""The parameters of a solver that can be tuned, and the files that declare them."""
