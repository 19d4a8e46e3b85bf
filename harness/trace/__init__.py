"""`ahc trace`: the curves that a solver prints inside its cases."""
