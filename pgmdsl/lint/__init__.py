"""From a document to its diagnostics."""
