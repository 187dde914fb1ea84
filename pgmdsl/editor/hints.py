"""Inlay hints: a count of parameters after each factor, and a verdict after each assertion."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pgmdsl.analysis.parameters import factor_cost
from pgmdsl.diagnostics import Span
from pgmdsl.editor.snapshot import Snapshot
from pgmdsl.ground.factorization import Factorization
from pgmdsl.ground.factors import Factor
from pgmdsl.present.hovers import verdict_text
from pgmdsl.present.parameters import factor_count


class Hint(NamedTuple):
    offset: int
    text: str


def hints(snapshot: Snapshot, shown: Span) -> Iterator[Hint]:
    """None while there is a structural error, which may hide an edge or a declaration."""
    if not snapshot.analyzer:
        return
    model = snapshot.document.model
    for factor in factors_in(model, shown):
        if (end := factor.site.span.end) <= shown.end and (cost := factor_cost(model, factor)):
            yield Hint(end, factor_count(cost, "param"))
    for place, assertion in enumerate(model.assertions):
        if shown.start <= assertion.span.end <= shown.end:
            yield Hint(assertion.span.end, verdict_text(snapshot.verdicts[place]))


def factors_in(model: Factorization, span: Span) -> Sequence[Factor]:
    """Those that overlap a span. They are kept in the order in which they were written."""
    first = bisect_right(model.factors, span.start, key=lambda factor: factor.site.span.end)
    last = bisect_left(model.factors, span.end, key=lambda factor: factor.site.span.start)
    return model.factors[first:last]
