"""The wording of the answers that speak of families."""
