"""Which sets separate which: d-separation, its evidence, and what follows from it."""
