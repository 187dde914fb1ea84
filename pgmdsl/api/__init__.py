"""The Python API. Its public names are those that `pgmdsl` itself exports."""
