"""Budgets for searches, counted in steps so that a result is the same on every machine.

A step is about one operation on one element of a set.
"""


class OutOfSteps(Exception):
    """The work would take more steps than it was allowed."""


class Effort:
    """The steps that some work may still take."""

    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise OutOfSteps
