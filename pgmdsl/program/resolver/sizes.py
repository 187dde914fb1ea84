"""Finds the sizes that have no value: the free names in the bounds of loops and of slices."""

from collections.abc import Iterable, Iterator, Set
from itertools import pairwise

from pgmdsl.program.program import Known
from pgmdsl.program.resolver.outline import Outline, Placed, WrittenFactor
from pgmdsl.syntax import tree


def find_open_sizes(outline: Outline, known: Known) -> None:
    """A name that an assertion alone uses is no size of the model."""
    valued = {constant.part.name.name for constant in outline.constants} | set(known.sizes)
    bounds: list[tuple[tree.Item, set[str]]] = [(c.part.value, set()) for c in outline.constants]
    for placed in (*outline.factors, *outline.joints, *outline.declarations):
        if not isinstance(placed, Placed):
            continue
        counters = {each.counter.name for each in placed.ranges}
        bounds += ((end, counters) for each in placed.ranges for end in (each.low, each.high))
        part = placed.part
        if isinstance(part, tree.Declaration):
            is_word = isinstance(part.size, tree.Reference) and len(part.size.name) > 2
            bounds += [(part.size, counters)] if part.size and not is_word else []
        else:
            written = part if isinstance(part, WrittenFactor) else part.left
            bounds += ((end, counters) for end in slice_ends(written.items))
    for bound, counters in bounds:
        for name, reference in _names(bound, counters):
            if name not in valued and name not in counters:
                known.open.setdefault(name, tree.span_of(reference))


def _names(item: tree.Item, counters: Set[str]) -> Iterator[tuple[str, tree.Reference]]:
    """`N_d` is an item of `N` inside a loop over `d`, and `n_obs` is one name."""
    if not isinstance(item, tree.Reference):
        for child in tree.children(item):
            yield from _names(child, counters)
        return
    name = item.name
    for script in item.scripts:
        words = [each.name for each in script.items if isinstance(each, tree.Reference)]
        if script.sign == "'":
            name += "'"
        elif script.sign == "_" and len(words) == len(script.items) and counters.isdisjoint(words):
            name = "_".join([name, *words])
        else:
            break
    if item.name:
        yield name, item


def slice_ends(items: Iterable[tree.Item]) -> Iterator[tree.Item]:
    """The ends of `x_{1:T}`, and the indices in which those of `x_1, ..., x_T` differ."""
    for item in tree.walk(*items):
        if isinstance(item, tree.Reference):
            inside = (each for script in item.scripts for each in _indices(script))
            slices = (each for each in inside if isinstance(each, tree.Slice | tree.Run))
            yield from (end for each in slices for end in each.operands)
        for ends in pairwise(item.operands) if isinstance(item, tree.Run) else ():
            first, last = (end.scripts if isinstance(end, tree.Reference) else () for end in ends)
            for before, after in zip(first, last):
                pairs = zip(_indices(before), _indices(after))
                yield from (
                    end for pair in pairs if _words(pair[0]) != _words(pair[1]) for end in pair
                )


def _indices(script: tree.Script) -> tree.Items:
    first = script.items[0] if script.items else None
    return first.arguments.items if isinstance(first, tree.Group) else script.items


def _words(item: tree.Item) -> list[str]:
    return [each.name for each in tree.walk(item) if isinstance(each, tree.Reference)]
