"""A synthetic region and flood, whose loss rule is known."""
