"""Tables of data, and tests of independence on them. Only `findings` works without the extra."""
