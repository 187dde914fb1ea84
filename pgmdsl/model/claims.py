"""Reads an assertion, or a question, into sets of variables."""

from collections.abc import Sequence

from pgmdsl.diagnostics import Fault, Span
from pgmdsl.graph.graph import Scope as Variables
from pgmdsl.model.factorization import Assertion
from pgmdsl.model.factors import flatten, instance_of
from pgmdsl.model.findings import when
from pgmdsl.model.lists import mentions
from pgmdsl.model.loops import measure, needed
from pgmdsl.model.resolver import Resolver
from pgmdsl.model.scope import Scope
from pgmdsl.syntax import tree


def overlap(xs: Sequence[int], ys: Sequence[int], given: Sequence[int]) -> int | None:
    """A variable that is in two of the sets."""
    return min(set(xs).intersection(ys) | {*xs, *ys}.intersection(given), default=None)


def read_claim(scope: Scope, claim: tree.Claim, span: Span, resolver: Resolver) -> Assertion:
    if not claim.xs or not claim.ys:
        raise Fault("bad-assertion", "each side of `⊥` needs a variable", span)
    sides = [mentions(scope, items) for items in (claim.xs, claim.ys, claim.given or ())]
    terms = [term for side in sides for term, _ in side]
    counters = needed(scope.counters, set().union(*(term.counters() for term in terms)))
    instances = measure(counters, terms, span, resolver.budget)
    sets: list[Sequence[Variables]] = []
    for place, side in enumerate(sides):
        columns = []
        for mention in side if instances else ():
            cells = resolver.named(mention, counters)
            column = cells.ragged()
            if (fixed := min(cells.members(), default=0)) < 0:
                if place < 2:
                    message = f"{resolver.inputs.name(~fixed)} is an input: it is fixed, not random"
                    help = "every result already holds given the inputs"
                    raise Fault("bad-assertion", message, mention.span, help)
                column = [tuple(v for v in cell if v >= 0) for cell in column]
            columns.append(column)
        rows = zip(range(instances), flatten(columns, True))
        sets.append([tuple(dict.fromkeys(row)) if len(columns) > 1 else row for _, row in rows])
    for row, instance in enumerate(zip(*sets)):
        if (shared := overlap(*instance)) is not None:
            where = when(instance_of(counters, row, span))
            message = f"{resolver.variables.name(shared)} is in two of the sets{where}"
            raise Fault("bad-assertion", message, span, "the three sets must not overlap")
    return Assertion(span, counters, sets[0], sets[1], sets[2], claim.is_negated, claim.in_moral)
