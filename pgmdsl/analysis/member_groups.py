"""Groups the members of a family that stand in the same places of the same written factors.

Such members have the same blanket and the same full conditional, up to their own indices. The
groups come from the unrolled model, so they are exact for the sizes given.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from math import prod
from operator import itemgetter
from typing import NamedTuple

from pgmdsl.ground.factorization import Factorization
from pgmdsl.ground.factors import Factor
from pgmdsl.program.families import Family, Key

Box = tuple[tuple[int, int], ...]  # the least and greatest value of each index


class Slot(NamedTuple):
    """An argument of a written factor."""

    factor: Factor
    column: int
    empty: frozenset[int] = frozenset()  # the arguments that name nothing, wherever it stands


class MemberGroup(NamedTuple):
    members: list[int]
    slots: list[Slot]  # its own conditional comes first


def groups(model: Factorization, variables: Sequence[int] | None = None) -> Iterator[MemberGroup]:
    """Of the given variables, or of all. A family's groups come together, in order of index."""
    family_of, keys, observed = model.variables.family_of, model.variables.keys, model.observed
    wanted = None if variables is None else set(variables)
    # Each slot splits the classes that it meets. A class remembers which, and from what it came.
    origins: list[tuple[int, Slot]] = []
    classes = [-1] * len(family_of)
    for factor in model.factors:
        for slot, members in _slots(factor, wanted):
            split: dict[int, int] = {}
            for old in set(map(classes.__getitem__, members)):
                split[old] = len(origins)
                origins.append((old, slot))
            for member in members:
                classes[member] = split[classes[member]]
    families: Iterable[Iterable[int]] = map(dict.values, model.variables.members.values())
    if variables is not None:
        chosen: dict[Family, list[int]] = {}
        for variable in variables:
            chosen.setdefault(family_of[variable], []).append(variable)
        families = chosen.values()
    for family in families:
        found: dict[tuple[int, bool], list[int]] = {}
        for number, alike in groupby(family, classes.__getitem__):
            for is_observed, run in groupby(alike, observed.__contains__):
                found.setdefault((number, is_observed), []).extend(run)
        for (number, _), members in sorted(found.items(), key=lambda item: keys[item[1][0]]):
            yield MemberGroup(members, _history(origins, number))


def _slots(factor: Factor, wanted: set[int] | None) -> Iterator[tuple[Slot, Iterable[int]]]:
    kept = set if wanted is None else wanted.intersection
    columns = factor.columns
    if not factor.is_ragged or all(map(all, columns)):
        for column in range(len(columns)):
            if members := kept(factor.members(column)):
                yield Slot(factor, column), members
        return
    rows: dict[frozenset[int], list[int]] = {}
    for row, instance in enumerate(zip(*columns)):
        rows.setdefault(frozenset(n for n, cell in enumerate(instance) if not cell), []).append(row)
    for empty, alike in rows.items():
        for column, cells in enumerate(columns):
            distinct = {id(cells[row]): cells[row] for row in alike}.values()
            if members := kept(member for cell in distinct for member in cell):
                yield Slot(factor, column, empty), members


def _history(origins: list[tuple[int, Slot]], number: int) -> list[Slot]:
    slots: dict[tuple[int, int], Slot] = {}
    while number >= 0:
        number, slot = origins[number]
        same = slots.get((id(slot.factor), slot.column), slot)
        slots[id(slot.factor), slot.column] = slot._replace(empty=slot.empty & same.empty)
    written = list(reversed(slots.values()))
    return sorted(written, key=lambda slot: slot.column >= slot.factor.heads)


def boxes(keys: Sequence[Key]) -> list[Box]:
    """Rectangles of indices that hold exactly these keys."""
    columns = [list(map(itemgetter(place), keys)) for place in range(len(keys[0]))]
    whole = tuple((min(column), max(column)) for column in columns)
    if prod(high - low + 1 for low, high in whole) == len(keys):
        return [whole]
    runs: list[tuple[int, int, list[Box]]] = []
    for first, same in groupby(sorted(keys), itemgetter(0)):
        rest = boxes([key[1:] for key in same])
        if runs and runs[-1][1:] == (first - 1, rest):
            runs[-1] = runs[-1][0], first, rest
        else:
            runs.append((first, first, rest))
    return [((low, high), *box) for low, high, rest in runs for box in rest]
