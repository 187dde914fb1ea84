"""What the linter asks of a family."""

from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from pgmdsl.analysis.blanket_cases import Portion
from pgmdsl.analysis.families.common import Subject, Validity, formula, parts, validity
from pgmdsl.analysis.families.report import is_complete
from pgmdsl.diagnostics import Span
from pgmdsl.lifted.counting import count
from pgmdsl.lifted.formulas import ONE, ZERO, SizeFormula
from pgmdsl.lifted.structure import LiftedFactor, Structure
from pgmdsl.program.terms import Counter, Index, Stretch, Term
from pgmdsl.program.vocabulary import PROBABILITIES

_MOST_CORNERS = 16


class Isolated(NamedTuple):
    span: Span  # of the first factor that defines them
    members: list[Portion]
    validity: Validity


class Widest(NamedTuple):
    """The instance of a conditional that lists the most parents."""

    span: Span
    head: Term
    parents: SizeFormula  # a whole family counts as one
    clique: SizeFormula
    validity: Validity


def isolated(structure: Structure) -> list[Isolated]:
    if formula(structure, structure.everyone) == ONE:
        return []
    alone = structure.minus(structure.everyone, (pairs.keep(0) for pairs in structure.links))
    found = []
    for factor in structure.factors if alone else ():
        defined = structure.disjoint(each.keep(1) for each in factor.side(bool(factor.heads)))
        if own := structure.among(alone, [0], defined):
            alone = structure.minus(alone, own)
            found.append((factor.written.span, parts(structure, structure.merged(own))))
    return [Isolated(span, members, validity(structure)) for span, members in found]


def completeness(structure: Structure) -> tuple[bool, Validity]:
    """Whether there are several variables, and every two are joined."""
    is_several = formula(structure, structure.everyone) not in (ZERO, ONE)
    return is_several and is_complete(structure), validity(structure)


def widest(structure: Structure, least: int) -> list[Widest]:
    """For each table that has at least so many parents, in a first or last pass of its loops."""
    large = {name: SizeFormula.of(value) for name, value in structure.large.items()}

    def size(found: Widest) -> int:
        return int(found.parents.substitute(dict(large.items())).offset)

    tables = (f for f in structure.factors if f.heads and f.written.function in PROBABILITIES)
    found = (max(_corners(structure, factor), key=size, default=None) for factor in tables)
    return [each for each in found if each and size(each) >= least]


def _corners(structure: Structure, factor: LiftedFactor) -> Iterator[Widest]:
    written = factor.written
    for ends in islice(product(*((c.high, c.low) for c in written.counters)), _MOST_CORNERS):
        values: dict[Counter, Index] = {}
        for counter, end in zip(written.counters, ends):
            values[counter] = structure.linear(end).substitute(values)
        step = Subject(structure.instances(written.counters).substitute(values).members)
        with structure.aside():
            seen = [step.view(structure, cells) for cells in factor.cells]
            parents = clique = ZERO
            for place, (argument, cells) in enumerate(zip(written.arguments, seen)):
                members = count(structure, cells)
                clique += members
                if members and place >= factor.heads:
                    parents += members if _is_listed_slice(argument.term) else ONE
            holds = validity(structure)
        if seen[0]:
            yield Widest(written.span, factor.terms[0].substitute(values), parents, clique, holds)


def _is_listed_slice(term: Term) -> bool:
    return any(isinstance(part, Stretch) and part.ends() for part in term.parts)
