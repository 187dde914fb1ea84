"""Measurements beside the peers. `python -m benchmarks --help` says how to run them."""
