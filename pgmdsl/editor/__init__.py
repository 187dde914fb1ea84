"""Editor features as plain functions of a text and an offset, and the language server over them."""
