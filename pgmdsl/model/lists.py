"""Reads a list of variables, with its ellipses as slices."""

import re
from collections.abc import Sequence
from itertools import pairwise

from pgmdsl.diagnostics import Fault, Span
from pgmdsl.model.loops import extremes
from pgmdsl.model.scope import Scope, plain_term, unbound
from pgmdsl.model.terms import Index, Mention, Stretch, Term
from pgmdsl.syntax import advice, tree

_LONGEST_NAMED_RUN = 100_000


def mentions(scope: Scope, items: Sequence[tree.Item]) -> list[Mention]:
    found: list[Mention] = []
    for item in items:
        if isinstance(item, tree.Reference):
            found.append(Mention(scope.term(item), scope.span(item)))
        elif isinstance(item, tree.Pair) and item.kind == "run":
            _add_run(scope, item, found)
        else:
            raise not_a_variable(scope, item)
    return found


def not_a_variable(scope: Scope, item: tree.Item) -> Fault:
    span = scope.span(item)
    if isinstance(item, tree.Pair):
        return advice.EVENT.at(span)
    if isinstance(item, tree.Arithmetic):
        if "-" in item.operators[1:]:
            return advice.HYPHEN.at(span)
        if any("^" in operator for operator in item.operators):
            return advice.SUPERSCRIPT.at(span)
        is_glued = all(a.end == b.start for a, b in pairwise(item.operands))
        if (
            not any(item.operators)
            and is_glued
            and any(isinstance(o, tree.Number) for o in item.operands)
        ):
            return advice.ODD_NAME.at(span)
        if not any(item.operators) and not isinstance(item.operands[-1], tree.Group):
            return advice.SIDE_BY_SIDE.at(span)
    help = 'a variable is a name; quote one that starts with a digit: "2nd"'
    return Fault("syntax", "expected a variable here", span, help)


def _add_run(scope: Scope, run: tree.Pair, found: list[Mention]) -> None:
    span = scope.span(run)
    first, last = (mention.term for mention in mentions(scope, [run.left, run.right]))
    if not first.positions and not last.positions:
        found += (Mention(plain_term(name), span) for name in _named_run(first, last, span))
        return
    place = _only_difference(first, last, span)
    start, end = first.parts[place], last.parts[place]
    if isinstance(end, str) or isinstance(start, str):
        raise unbound(end if isinstance(end, str) else str(start), scope.span(run.right))
    if not isinstance(start, Index) or not isinstance(end, Index):
        raise _unclear_run(span)
    for selector in start.selectors() + end.selectors():
        raise unbound(str(selector.parts[0]), span)
    step = _step(found[-1].term, first, place) if found else 0
    if step and (step < 0) == _descends(scope, start.plus(-step), end, span):
        if abs(step) > 1:
            help = "an ellipsis steps by one; write a slice such as `x[3..9]`, or every name"
            raise Fault("syntax", f"this list may step by {abs(step)}", span, help)
        start, span = start.plus(-step), Span(found.pop().span.start, span.end)
    descends = _descends(scope, start, end, span)
    stretch = Stretch(end, start, True) if descends else Stretch(start, end)
    parts = (*first.parts[:place], stretch, *first.parts[place + 1 :])
    found.append(Mention(Term(parts, first.primes), span))


def _descends(scope: Scope, start: Index, end: Index, span: Span) -> bool:
    """A run goes the way of its longest instance."""
    least, most = extremes(end.plus(start, -1), scope.counters, span) or (0, 0)
    if -least != most or not most:
        return -least > most
    # In a tie, an end such as `i-1` is the upper one, and one such as `i+1` the lower.
    return start.offset < 0 if start.counters() else end.offset > 0


def _unclear_run(span: Span) -> Fault:
    help = "its ends differ in one index, as in `x_1, ..., x_T`; for more, write `x[1..H, 1..W]`"
    return Fault("syntax", "this ellipsis does not say which variables it stands for", span, help)


def _only_difference(first: Term, last: Term, span: Span) -> int:
    places = [n for n, pair in enumerate(zip(first.parts, last.parts)) if pair[0] != pair[1]]
    if len(first.parts) != len(last.parts) or len(places) > 1 or places == [0]:
        raise _unclear_run(span)
    return places[0] if places else len(first.parts) - 1


def _step(before: Term, first: Term, place: int) -> int:
    """In `x_1, x_2, ...`, how far the second is from the first; otherwise 0."""
    if before.shape != first.shape or not isinstance(earlier := before.parts[place], Index):
        return 0
    later = first.parts[place]
    assert isinstance(later, Index)
    gap = later.plus(earlier, -1)
    others_agree = all(
        a == b for n, (a, b) in enumerate(zip(before.parts, first.parts)) if n != place
    )
    return gap.offset if others_agree and not gap.multiples else 0


def _named_run(first: Term, last: Term, span: Span) -> list[str]:
    """`x1, ..., x5`."""
    ends = [re.fullmatch(r"(.*\D)([1-9][0-9]{0,17}|0)", term.shape % ()) for term in (first, last)]
    if not ends[0] or not ends[1] or ends[0][1] != ends[1][1]:
        raise advice.GLUED_INDEX.at(span) if ends[0] or ends[1] else _unclear_run(span)
    start, end = int(ends[0][2]), int(ends[1][2])
    if abs(end - start) >= _LONGEST_NAMED_RUN:
        message = f"this ellipsis stands for more than {_LONGEST_NAMED_RUN:,} separate names"
        raise Fault("too-large", message, span, "write a family: `x_1, ..., x_n`")
    step = 1 if start <= end else -1
    return [f"{ends[0][1]}{number}" for number in range(start, end + step, step)]
