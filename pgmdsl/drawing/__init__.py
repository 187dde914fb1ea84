"""Pictures of a model, and of the answers about it."""
