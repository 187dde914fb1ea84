"""Free parameters as formulas in the open sizes. See analysis/parameters.py for what is counted."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import prod
from typing import NamedTuple

from pgmdsl.analysis.blanket_cases import Portion
from pgmdsl.analysis.families.common import Validity, if_possible, parts, validity
from pgmdsl.lifted.counting import count, partial_sums, summed, with_even_lists
from pgmdsl.lifted.formulas import ONE, ZERO, SizeFormula, total
from pgmdsl.lifted.regions import Bounds, MustUnroll, tidy
from pgmdsl.lifted.states import States, fixed_states, states
from pgmdsl.lifted.structure import LiftedFactor, Structure
from pgmdsl.lifted.tuples import Tuples

_WIDEST_POTENTIAL = 5


class Summand(NamedTuple):
    times: SizeFormula
    each: SizeFormula


class ParameterFormulas(NamedTuple):
    model: SizeFormula | None  # None for a mixed model, or where some states are not known
    full_joint: SizeFormula | None
    assumed_binary: SizeFormula
    shared: SizeFormula | None
    summands: list[Summand]
    unsized: list[Portion]
    validity: Validity


def parameter_formulas(structure: Structure) -> ParameterFormulas:
    tables = Tables(structure)
    if unsized := [each.members for each in tables.random if each.number is None]:
        with structure.aside():
            names = parts(structure, structure.merged(unsized))
        return ParameterFormulas(None, None, ZERO, None, [], names, validity(structure))
    assumed = count(structure, (each.members for each in tables.random if each.is_assumed))
    full_joint = (tables.joint(tables.random) - ONE) * tables.joint(tables.named_inputs())
    costs = [tables.cost(factor) for factor in structure.factors if factor.heads]
    if structure.kind == "mixed" or None in costs:
        return ParameterFormulas(None, full_joint, assumed, None, [], [], validity(structure))
    summands = [each for cost in costs for each in cost or ()] + tables.interactions()
    model = total(times * each for times, each in summands)
    holds = validity(structure)
    shared = if_possible(lambda: _shared([*costs, *map(tables.cost, structure.potentials)]))
    shared = shared if validity(structure) == holds and shared != model else None
    return ParameterFormulas(model, full_joint, assumed, shared, summands, [], holds)


def _shared(costs: Sequence[list[Summand] | None]) -> SizeFormula | None:
    """With one table for each written factor, if each has tables of one shape."""
    if any(cost is None or len(cost) != 1 or isinstance(cost[0], _Varying) for cost in costs):
        return None
    return total(cost[0].each for cost in costs if cost)


class _Varying(Summand):
    """The sum of tables that grow from one instance to the next."""

    __slots__ = ()


class _Shape(NamedTuple):
    """Some instances of a factor, with the joint states of their heads and of their parents."""

    region: Bounds
    heads: SizeFormula
    parents: SizeFormula


class Tables:
    def __init__(self, structure: Structure) -> None:
        self.structure, self.random = structure, states(structure)
        self.fixed = fixed_states(structure)

    def joint(self, classes: Sequence[States]) -> SizeFormula:
        """How many states some members have together."""
        sized = ((SizeFormula.of(each.number), each.members) for each in classes if each.number)
        return prod((n.power(count(self.structure, [sets])) for n, sets in sized), start=ONE)

    def _fixed_cells(self, factor: LiftedFactor) -> list[Tuples]:
        """Each instance with the inputs that it names, of the families that have states."""
        structure, written = self.structure, factor.written
        stems = {each.members.families[0].stem for each in self.fixed}
        terms = [argument.term for argument in written.arguments if argument.term.stem in stems]
        if any(term.is_open or term.is_slice for term in terms):
            raise MustUnroll
        cells = structure.real(structure.cells(term, written.counters) for term in terms)
        return structure.minus(cells, (each.members for each in self.random), [1])

    def named_inputs(self) -> list[States]:
        structure = self.structure
        cells = (each for factor in structure.factors for each in self._fixed_cells(factor))
        named = structure.disjoint(each.keep(1) for each in cells)
        return [
            each._replace(members=piece)
            for each in self.fixed
            for piece in structure.among(named, [0], [each.members])
        ]

    def cost(self, factor: LiftedFactor) -> list[Summand] | None:
        """A potential is counted as if it stood alone. None if some states are not known."""
        structure, counters = self.structure, factor.written.counters
        steps = structure.instances(counters)
        shapes = [_Shape(tidy(map(with_even_lists, steps.region)), ONE, ONE)]
        sides = [(factor.side(is_head=bool(factor.heads)), self.random, True)]
        if factor.heads:
            sides.append((factor.side(is_head=False), self.random, False))
            sides.append((self._fixed_cells(factor), self.fixed, False))
        for cells, classes, is_head in sides:
            for members, number, *_ in classes:
                for each in structure.among(cells, [1], [members]):
                    if number is None:
                        return None
                    seen = each.seen_from(steps.members)
                    inner = [counter for counter in seen.counters if counter not in counters]
                    for region, times in partial_sums(structure, seen.region, inner, ONE):
                        joint = SizeFormula.of(number).power(times)
                        shapes = list(self._widened(shapes, region, joint, is_head))
        alike: dict[SizeFormula, SizeFormula] = {}
        varying = ZERO
        for region, heads, parents in shapes:
            table = (heads - ONE) * parents
            if table.unknowns().isdisjoint(counters):
                alike[table] = alike.get(table, ZERO) + summed(structure, region, counters, ONE)
            else:
                varying += summed(structure, region, counters, table)
        found = [Summand(times, table) for table, times in alike.items() if times]
        return [*found, _Varying(ONE, varying)] if varying else found

    def _widened(
        self, shapes: list[_Shape], where: Bounds, joint: SizeFormula, is_head: bool
    ) -> Iterator[_Shape]:
        for shape in shapes:
            outside = self.structure.outside(shape.region, where)
            yield from (shape._replace(region=region) for region in outside)
            if outside != [shape.region]:
                region = tidy(shape.region + where) if outside else shape.region
                if is_head:
                    yield _Shape(region, shape.heads * joint, shape.parents)
                else:
                    yield _Shape(region, shape.heads, shape.parents * joint)

    def interactions(self) -> list[Summand]:
        """∏(states − 1) for each distinct non-empty subset of the potentials' scopes."""
        structure, subsets = self.structure, list[Tuples]()
        for factor in structure.potentials:
            arguments = list(filter(None, factor.cells))
            if len(arguments) > _WIDEST_POTENTIAL or any(term.is_slice for term in factor.terms):
                raise MustUnroll
            for width in range(1, len(arguments) + 1):
                for found, *others in combinations(arguments, width):
                    for cells in others:
                        found = structure.among(found, [0], cells)
                    subsets += (each.keep(*range(1, width + 1)) for each in found)
        alike: dict[tuple[int, SizeFormula], SizeFormula] = {}
        for subset in structure.unordered(subsets):
            for piece, weight in self._weighed(subset, 0, ONE):
                kind = len(piece.members), weight
                alike[kind] = alike.get(kind, ZERO) + count(structure, [piece])
        narrow_first = sorted(alike.items(), key=lambda item: item[0][0])
        return [Summand(times, weight) for (_, weight), times in narrow_first if times]

    def _weighed(
        self, subset: Tuples, place: int, weight: SizeFormula
    ) -> Iterator[tuple[Tuples, SizeFormula]]:
        if place == len(subset.members):
            yield subset, weight
            return
        for members, number, *_ in self.random:
            assert number is not None
            for piece in self.structure.join(subset, [place], [members]):
                yield from self._weighed(piece, place + 1, weight * (SizeFormula.of(number) - ONE))
