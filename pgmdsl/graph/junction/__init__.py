"""Junction trees: what exact inference costs, and why."""
