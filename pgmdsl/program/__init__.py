"""The symbolic model: families, loops, sizes and factors, with every name resolved."""
