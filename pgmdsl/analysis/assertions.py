"""Verdicts on a file's own assertions."""

from collections.abc import Iterator
from typing import NamedTuple

from pgmdsl.analysis.analyzer import Analyzer, Sets
from pgmdsl.ground.factorization import Assertion


class Verdict(NamedTuple):
    """On one written assertion."""

    assertion: Assertion
    failing: int | None  # the first instance that fails
    lost: int | None  # the first that holds, and would not in the moral graph

    @property
    def fate(self) -> str:
        """What moralization does to it: `kept` or `lost`; or `fails`, if it is false already."""
        if self.failing is not None:
            return "fails"
        return "kept" if self.lost is None else "lost"

    @property
    def row(self) -> int | None:
        """The instance that tells most; None if the assertion claims nothing at these sizes."""
        rows = self.failing, self.lost, next(rows_of(self.assertion), None)
        return next((row for row in rows if row is not None), None)

    @property
    def sets(self) -> Sets | None:
        """Of that instance."""
        return None if self.row is None else sets_of(self.assertion, self.row)


def sets_of(assertion: Assertion, row: int) -> Sets:
    return assertion.xs[row], assertion.ys[row], assertion.given[row]


def rows_of(assertion: Assertion) -> Iterator[int]:
    """An instance with an empty side claims nothing."""
    return (row for row, sides in enumerate(zip(assertion.xs, assertion.ys)) if all(sides))


def first_failure(analyzer: Analyzer, assertion: Assertion) -> int | None:
    holds = analyzer.holds_in_moral if assertion.in_moral else analyzer.holds
    rows = rows_of(assertion)
    return next((r for r in rows if holds(*sets_of(assertion, r)) == assertion.is_negated), None)


def verdicts(analyzer: Analyzer, has_moral_edges: bool) -> Iterator[Verdict]:
    for assertion in analyzer.model.assertions:
        failing, lost = first_failure(analyzer, assertion), None
        # Added edges open paths and close none, so what is not implied stays so.
        if failing is None and has_moral_edges and not (assertion.is_negated or assertion.in_moral):
            lost = first_failure(analyzer, assertion._replace(in_moral=True))
        yield Verdict(assertion, failing, lost)
