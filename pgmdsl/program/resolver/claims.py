"""Reads an assertion, or a question, into sets of terms."""

from collections.abc import Sequence

from pgmdsl.diagnostics import Span
from pgmdsl.messages import reading as messages
from pgmdsl.program.program import Argument, SymbolicClaim
from pgmdsl.program.resolver.lists import mentions
from pgmdsl.program.resolver.lookup import Lookup
from pgmdsl.program.resolver.scope import Scope
from pgmdsl.program.terms import needed
from pgmdsl.syntax import tree


def read_claim(written: tree.Claim, span: Span, scope: Scope, lookup: Lookup) -> SymbolicClaim:
    sets, signs = _sets(written.formula)
    if [sign.removeprefix("!") for sign in signs] not in (["⊥"], ["⊥", "|"]):
        raise messages.NOT_A_CLAIM.at(span)
    xs, ys, given = (read_set(items or (), scope, lookup) for items in [*sets, ()][:3])
    if not xs or not ys:
        raise messages.EMPTY_SIDE.at(span)
    used = {counter for each in (*xs, *ys, *given) for counter in each.term.counters()}
    is_negated = written.is_negated != (signs[0] == "!⊥")
    counters = needed(scope.counters, used)
    return SymbolicClaim(
        xs, ys, None if None in sets else given, counters, span, is_negated, written.in_moral
    )


def read_set(items: Sequence[tree.Item], scope: Scope, lookup: Lookup) -> list[Argument]:
    """`a, b` or `{a, b}`."""
    if len(items) == 1 and isinstance(items[0], tree.Group) and not items[0].arguments.signs:
        items = items[0].arguments.items
    return [found for mention in mentions(scope, items) for found in lookup.named(mention)]


def _sets(formula: tree.Formula) -> tuple[list[tree.Items | None], list[str]]:
    """The lists of a claim, with None for `?`, and the signs between them."""
    match formula.sides:
        case (tree.Side((tree.Group("(", (sections, signs)),), ()),):
            return [*sections], [sign.kind for sign in signs]
    sets: list[tree.Items | None] = []
    kinds = []
    for sign, side in zip([None, *formula.signs], formula.sides):
        kinds += [sign.kind] if sign else []
        sets.append(side.items if isinstance(side, tree.Side) else ())
        if isinstance(side, tree.Side) and side.given != ():
            sets.append(side.given)
            kinds.append("|")
    return sets, kinds
