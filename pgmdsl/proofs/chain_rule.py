"""Proves that some factors are the chain rule, with conditions dropped, at every size.

Each factor comes as the claim `P(x | all before x) = P(x | its parents)`. Their heads must be the
members of some families, once each, and every parent must exist and come before its head.
"""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from itertools import combinations

from pgmdsl.program.families import Family
from pgmdsl.program.program import Program, SymbolicClaim
from pgmdsl.program.shapes import Shape
from pgmdsl.proofs import OutOfSteps
from pgmdsl.proofs.claims import ClaimSets
from pgmdsl.proofs.prover import Prover
from pgmdsl.proofs.relations import Relations

_STEPS = 2_000_000


def proved_from(
    program: Program,
    factors: Sequence[SymbolicClaim],
    families: Collection[Family],
    bounds: Sequence[Mapping[str, int]],
) -> Mapping[str, int] | None:
    """One of these ascending bounds on the open sizes, from which up it is proved; or None."""
    with suppress(OutOfSteps):
        for lowest in bounds:
            is_sound = all(_is_well_formed(program, claim, lowest) for claim in factors)
            if is_sound and _defines_each_once(program, factors, families, lowest):
                for least in [lowest] if lowest == bounds[-1] else [lowest, bounds[-1]]:
                    provers = (Prover(program, claim, least) for claim in factors)
                    if all(
                        not p.in_range(1) or p.folds() or not p.doubts().choices for p in provers
                    ):
                        return least
                break
    return None


def _bounds(relations: Relations, least: Mapping[str, int]) -> list[str]:
    return [f"{name} >= {least.get(size, 1)}" for size, name in relations.sizes.items()]


def _is_well_formed(program: Program, claim: SymbolicClaim, least: Mapping[str, int]) -> bool:
    sets = ClaimSets(program, claim)
    relations, (_, before, parents, _) = sets.relations, claim.separations[0]
    with relations.allowing(_STEPS):
        earlier, named = (
            relations.set_union(relations.named(each.term) for each in side)
            for side in (before, parents)
        )
        faulty = sets.passes.subtract(sets.well_formed)
        faulty = faulty.union(relations.some(named.subtract(earlier)).intersect(sets.passes))
        # With an index that is not affine, the members are not known exactly.
        within = relations.where(*_bounds(relations, least))
        return not sets.widened and faulty.intersect(within).is_empty()


def _defines_each_once(
    program: Program,
    factors: Sequence[SymbolicClaim],
    families: Collection[Family],
    least: Mapping[str, int],
) -> bool:
    relations = Relations(program)
    with relations.allowing(_STEPS):
        heads = [
            relations.ranges([Shape(0, [claim.separations[0].xs[0].term], (), claim.counters)])
            for claim in factors
        ]
        faulty = [first.intersect(second) for first, second in combinations(heads, 2)]
        faulty.append(relations.members(families).subtract(relations.set_union(heads)))
        within = relations.where(*_bounds(relations, least))
        return relations.some(relations.set_union(faulty)).intersect(within).is_empty()
