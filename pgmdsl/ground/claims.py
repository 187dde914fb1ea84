"""Unrolls an assertion, or a question, into sets of variables."""

from collections.abc import Sequence

from pgmdsl.graph.graph import Scope
from pgmdsl.ground.factorization import Assertion
from pgmdsl.ground.factors import flatten
from pgmdsl.ground.findings import when
from pgmdsl.ground.loops import Loops
from pgmdsl.ground.members import Members
from pgmdsl.messages import reading as messages
from pgmdsl.program.program import SymbolicClaim
from pgmdsl.program.terms import Sizes


def overlap(xs: Sequence[int], ys: Sequence[int], given: Sequence[int]) -> int | None:
    """A variable that is in two of the sets."""
    return min(set(xs).intersection(ys) | {*xs, *ys}.intersection(given), default=None)


def unroll_claim(claim: SymbolicClaim, sizes: Sizes, members: Members) -> Assertion:
    sides, loops = (claim.xs, claim.ys, claim.given or ()), Loops(claim.counters, sizes, claim.span)
    instances = loops.measure([each.term for side in sides for each in side], members.budget)
    sets: list[Sequence[Scope]] = []
    for side in sides:
        columns = []
        for argument in side if instances else ():
            cells = members.cells(argument, loops)
            column = cells.ragged()
            if (fixed := min(cells.members(), default=0)) < 0:
                if side is not claim.given:
                    raise messages.FIXED_IN_CLAIM.at(
                        argument.span, name=members.inputs.name(~fixed)
                    )
                column = [tuple(v for v in cell if v >= 0) for cell in column]
            columns.append(column)
        rows = zip(range(instances), flatten(columns, True))
        sets.append([tuple(dict.fromkeys(row)) if len(columns) > 1 else row for _, row in rows])
    for row, instance in enumerate(zip(*sets)):
        if (shared := overlap(*instance)) is not None:
            name, where = members.variables.name(shared), when(loops.instance(row))
            raise messages.OVERLAP.at(claim.span, name=name, where=where)
    return Assertion(claim.span, loops, sets[0], sets[1], sets[2], claim.is_negated, claim.in_moral)
