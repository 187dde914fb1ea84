"""Reads what a loop or a product runs over, before any name in it is looked up."""

from collections.abc import Sequence
from typing import NamedTuple

from pgmdsl.messages import reading as messages
from pgmdsl.syntax import tree


class Range(NamedTuple):
    counter: tree.Reference
    low: tree.Item
    high: tree.Item
    is_product: bool = False


def loop_ranges(header: Sequence[tree.Item]) -> list[Range]:
    """`i in 1..n, j = 1, ..., m`."""
    return _ranges(header, None)


def product_ranges(operator: tree.Operator) -> list[Range]:
    """`∏_{t=2}^T`, `∏^T_{t=2}` or `∏_{t in 2..T}`."""
    lower = [script for script in operator.scripts if script.sign == "_"]
    upper = [item for script in operator.scripts if script.sign == "^" for item in script.items]
    if not lower or len(upper) > 1:
        raise messages.UNBOUNDED_PRODUCT.at(tree.span_of(operator))
    high = upper[0] if upper else None
    if isinstance(high, tree.Reference) and lower[1:]:  # `∏_{n=1}^N_d`
        high = high._replace(scripts=(*high.scripts, *lower[1:]), end=lower[-1].end)
    elif lower[1:]:
        raise messages.UNBOUNDED_PRODUCT.at(tree.span_of(operator))
    return [each._replace(is_product=True) for each in _ranges(lower[0].items, high)]


def _ranges(items: Sequence[tree.Item], upper: tree.Item | None) -> list[Range]:
    found: list[Range] = []
    counters: list[tree.Item] = []  # in `i, j = 1..n`, both
    for item in items:
        is_binding = isinstance(item, tree.Comparison) and item.signs[1:] in (("=",), ("in",))
        if not (is_binding and isinstance(item, tree.Comparison)):
            counters.append(item)
            continue
        counter, values = item.operands
        ends = values.operands if isinstance(values, tree.Slice | tree.Run) else (values, upper)
        if len(ends) != 2 or not ends[1] or any(map(tree.is_left_out, filter(None, ends))):
            raise messages.UNBOUNDED_PRODUCT.at(tree.span_of(item))
        found += (
            Range(_counter(each), values if upper else ends[0], ends[1])
            for each in [*counters, counter]
        )
        counters = []
    if counters:
        raise messages.UNBOUNDED_PRODUCT.at(tree.span_of(counters[0]))
    return found


def _counter(item: tree.Item) -> tree.Reference:
    if not isinstance(item, tree.Reference) or any(s.sign != "'" for s in item.scripts):
        raise messages.UNBOUNDED_PRODUCT.at(tree.span_of(item))
    return item._replace(name=item.name + "'" * len(item.scripts), scripts=(), name_end=item.end)
