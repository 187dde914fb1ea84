"""Questions about a model, answered with evidence."""
