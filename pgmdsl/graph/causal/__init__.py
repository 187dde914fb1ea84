"""Effects, with the arrows read as causes."""
