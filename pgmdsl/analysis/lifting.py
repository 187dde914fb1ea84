"""Guesses what some members of one case stand for at every size: `q_3` at t = 3 may be `q_t`."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from pgmdsl.analysis.trials import Case
from pgmdsl.program.families import Family, Key
from pgmdsl.program.program import SymbolicClaim
from pgmdsl.program.terms import Index, Size, Stretch, Term, fixed_values
from pgmdsl.program.values import value_of

Anchors = dict[Index, int]  # indices, and their values in the case
Box = tuple[int | tuple[int, int] | None, ...]  # on each axis a point, a run, or all there is


def liftings(claim: SymbolicClaim, case: Case, members: Collection[int]) -> Iterator[list[Term]]:
    """The likeliest first. Each names exactly these members in the case."""
    model = case.analyzer.model
    keys: dict[Family, set[Key]] = {}
    for member in sorted(members):
        keys.setdefault(model.variables.family_of[member], set()).add(model.variables.keys[member])
    boxes = [
        (family, box)
        for family, chosen in keys.items()
        for box in _boxes(chosen, model.variables.members[family])
    ]
    own: dict[int, Anchors] = {}  # by axis
    for term in (argument.term for argument in claim.arguments()):
        for place, position in enumerate(term.positions):
            for index in [position] if isinstance(position, Index) else position.ends():
                at = index.substitute(fixed_values(case.indices))
                own.setdefault(place, {})[index] = value_of(at, model.constants, claim.span)
    every = {index: value for anchors in own.values() for index, value in anchors.items()}
    ends = {Index.of(Size(n)): v for n, v in case.sizes.items() if isinstance(v, int)}
    ends[Index(1)] = 1
    moving = {place: {i: v for i, v in a.items() if i.counters()} for place, a in own.items()}
    seen: list[list[Term]] = []
    for by_axis, otherwise in (moving, every), (own, every), ({}, every | ends), ({}, ends):
        terms = [
            Term.of(
                family, [_part(p, by_axis.get(n) or otherwise or ends) for n, p in enumerate(box)]
            )
            for family, box in boxes
        ]
        if terms not in seen:
            seen.append(terms)
            yield terms


def _part(part: int | tuple[int, int] | None, anchors: Anchors) -> Index | Stretch:
    def near(value: int) -> Index:
        anchor = min(anchors, key=lambda each: abs(anchors[each] - value))
        return anchor.plus(value - anchors[anchor])

    if part is None:
        return Stretch()
    return near(part) if isinstance(part, int) else Stretch(near(part[0]), near(part[1]))


def _boxes(chosen: set[Key], family: Collection[Key]) -> Sequence[Box]:
    """Whole axes where they are chosen, and otherwise runs along the last."""
    axes = range(len(next(iter(chosen))))

    def without(key: Key, places: Collection[int]) -> Box:
        return tuple(None if place in places else key[place] for place in axes)

    whole: list[int] = []
    for place in axes:
        rows = {without(key, [*whole, place]) for key in chosen}
        covered = sum(without(key, [*whole, place]) in rows for key in family)
        if covered == len(chosen) and len({key[place] for key in chosen}) > 1:
            whole.append(place)
    if whole or not axes:
        return list(dict.fromkeys(without(key, whole) for key in sorted(chosen)))
    found: list[Box] = []
    for _, run in groupby(enumerate(sorted(chosen)), lambda p: (p[1][:-1], p[1][-1] - p[0])):
        first, *others = (key for _, key in run)
        found += [(*first[:-1], (first[-1], others[-1][-1]))] if others[1:] else [first, *others]
    return found
