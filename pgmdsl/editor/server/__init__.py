"""The language server, and the worker processes that run the features for it."""
