"""Which arrows all equivalent models share, by family.

An arrow `p → v` is *forced* if `v` has another parent that is not joined to `p`, or if a compelled
arrow leads into `p` from a member that is no parent of `v`. It is *compelled* if it is forced, or
if `p` leads to another parent `x` of `v` where `p → x` is compelled or `x → v` is forced. That is
Chickering's labelling (1995), with no need for an order of the members.
"""

from typing import NamedTuple

from pgmdsl.analysis.families.common import formula
from pgmdsl.analysis.families.v_structures import triples
from pgmdsl.lifted.described import Described
from pgmdsl.lifted.formulas import SizeFormula
from pgmdsl.lifted.quotient import Relations, by_family, fixed_point
from pgmdsl.lifted.ranges import describe
from pgmdsl.lifted.structure import Structure
from pgmdsl.lifted.tuples import Tuples
from pgmdsl.program.families import Family


class ArrowSet(NamedTuple):
    each: list[Described]  # child, parent
    total: SizeFormula | None


class FamilyArrows(NamedTuple):
    compelled: ArrowSet
    reversible: ArrowSet


def family_arrows(structure: Structure) -> FamilyArrows:
    written = [arrows.pairs for arrows in structure.directed]
    compelled = _compelled(structure, by_family(written))
    shared, free = [], []
    for pairs in written:
        others = structure.minus([pairs], compelled.get(pairs.families[0], []))
        free += structure.merged(others)
        shared += structure.merged(structure.minus([pairs], others))

    def listed(relation: list[Tuples]) -> ArrowSet:
        each = [describe(structure, pairs) for pairs in relation]
        return ArrowSet(each, formula(structure, relation))

    return FamilyArrows(listed(shared), listed(free))


def _compelled(structure: Structure, parents: Relations) -> Relations:
    colliding = by_family(t.keep(0, side) for _, t in triples(structure) for side in (1, 2))
    if not colliding:
        return {}
    # Pairs of a member and one that may lead to it: a parent, or a neighbour in the core.
    leading = structure.among(structure.links, [0], structure.core)
    leading = structure.among(leading, [1], structure.core)
    leading += (pairs for relation in parents.values() for pairs in relation)

    def step(family: Family, known: Relations) -> list[Tuples]:
        own = parents.get(family, [])
        # Each is (v, x, p), with x → v and a compelled p → x.
        paths = [t for e in own for t in structure.join(e, [1], known.get(e.families[1], []))]
        forced = [triple.keep(0, 1) for triple in structure.minus(paths, own, [0, 2])]
        forced += colliding.get(family, [])
        beside = structure.among(paths + structure.among(forced, [1], leading), [0, 2], own)
        found = forced + [triple.keep(0, 2) for triple in beside]
        loose = [structure.merged(structure.minus([pairs], found)) for pairs in own]
        return [
            piece for pairs, rest in zip(own, loose) for piece in structure.minus([pairs], rest)
        ]

    return fixed_point(structure, structure.quotient.groups, step, parents)
