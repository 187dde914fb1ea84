"""One module for each command, with `configure` and `run`."""
