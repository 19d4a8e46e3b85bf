"""Playing one case from its steps, and giving it its verdict."""
