"""What an editor asks about a family, or about a written factor."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from pgmdsl.analysis.families.blankets import FamilyBlankets, family_blankets
from pgmdsl.analysis.families.common import (
    Premises,
    Validity,
    formula,
    if_possible,
    premises,
    printable,
    validity,
)
from pgmdsl.analysis.families.parameters import Summand, Tables
from pgmdsl.analysis.families.v_structures import Collider, colliders
from pgmdsl.diagnostics import Span
from pgmdsl.ground.factorization import ROLES
from pgmdsl.ground.factors import Factor
from pgmdsl.ground.questions import widened
from pgmdsl.lifted.formulas import SizeFormula
from pgmdsl.lifted.states import States, states
from pgmdsl.lifted.structure import Structure
from pgmdsl.program.terms import Term


class AboutMembers(NamedTuple):
    size: SizeFormula | None
    roles: list[str]
    states: list[States]
    blankets: FamilyBlankets


class FactorTables(NamedTuple):
    span: Span
    cost: list[Summand]
    validity: Validity


class AboutFactor(NamedTuple):
    factor: Factor
    cost: list[Summand] | None
    has_assumed_states: bool
    colliders: list[Collider]
    premises: Premises


def about_members(structure: Structure, terms: Sequence[Term]) -> AboutMembers | None:
    """An index that varies stands for any member."""
    members = structure.union(each for term in terms for each in structure.named(widened(term)))
    if not members:
        return None
    roles = [role for role in ROLES if structure.covers(structure.role(role), members)]
    own = [each for each in states(structure) if structure.among(members, [0], [each.members])]
    size = formula(structure, members)
    return AboutMembers(size, roles, own, family_blankets(structure, members))


def factor_tables(structure: Structure, shown: Span) -> list[FactorTables]:
    """For the factors that end within a span, and can be counted."""
    tables, found = Tables(structure), []
    for factor in structure.factors:
        if shown.start < factor.written.span.end <= shown.end:
            with structure.aside():
                if cost := if_possible(partial(tables.cost, factor)):
                    found.append(FactorTables(factor.written.span, cost, validity(structure)))
    return found


def about_factor(structure: Structure, offset: int) -> AboutFactor | None:
    inside = (f for f in structure.factors if f.written.span.start <= offset < f.written.span.end)
    if (factor := next(inside, None)) is None:
        return None
    tables, cells = Tables(structure), [each for cells in factor.cells for each in cells]
    assumed = [each.members for each in tables.random if each.is_assumed]
    return AboutFactor(
        printable(structure, factor),
        if_possible(lambda: tables.cost(factor)),
        bool(structure.among(cells, [1], assumed)),
        colliders(structure, factor.written.span).each,
        premises(structure),
    )
