"""The left-hand side of an equation: the inputs that it names, and the check against the right."""

from collections.abc import Iterable, Sequence
from itertools import chain

from pgmdsl.diagnostics import Fault, Span
from pgmdsl.model.calls import Use
from pgmdsl.model.declarations import mark
from pgmdsl.model.factorization import Factorization
from pgmdsl.model.factors import Factor
from pgmdsl.model.loops import measure, needed
from pgmdsl.model.resolver import Missing, Resolver, is_open, written_name
from pgmdsl.model.terms import Counter, Mention
from pgmdsl.model.variables import Variables


def add_inputs(resolver: Resolver, mention: Mention, counters: Sequence[Counter]) -> list[int]:
    """Make inputs of the names that have no conditional, and return the variables that do."""
    term, span = mention
    variables = resolver.variables
    if not term.positions or is_open(term):
        if variables.shapes_under(term.shape):
            return list(resolver.listed(mention, counters))
        if namesakes := variables.family(term.stem % ()):
            return namesakes
        resolver.inputs.define(term.stem % ())
        return []
    counters = needed(counters, term.counters())
    measure(counters, [term], span, resolver.budget)
    if term.shape not in variables.members and variables.shapes_under(term.shape):
        return list(resolver.listed(mention, counters))
    named = Variables()
    resolver.define(named, [mention], counters)
    random = variables.members.get(term.shape, {})
    resolver.inputs.define_all(term.shape, (key for key in named.keys if key not in random))
    return [random[key] for key in named.keys if key in random]


def conditions(side: Use) -> list[Mention]:
    return side.listed + side.computed


def check_side(
    model: Factorization,
    resolver: Resolver,
    side: Use,
    factors: Sequence[Factor],
    is_proportional: bool,
) -> None:
    def mismatch(message: str, variables: Iterable[int], span: Span, help: str) -> Fault:
        first, *others = sorted(variables)
        names = ", ".join(map(model.name, [first, *others[:4]]))
        more = f" and {len(others) - 4:,} more" if len(others) > 4 else ""
        return Fault("joint-mismatch", message.format(names + more), span, help)

    defined = set(chain.from_iterable(factor.defined() for factor in factors))
    heads = set(chain.from_iterable(factor.defined() for factor in factors if factor.heads))
    named = defined.union(*(f.members(n) for f in factors for n in range(f.heads, len(f.columns))))
    for mention in conditions(side):
        random = {v for v in resolver.listed(mention, side.counters) if v >= 0}
        if is_proportional and (observed := random & heads):
            mark(model, "observed", sorted(observed), mention.span)
            model.is_posterior = True
            defined, random = defined - observed, random - observed
        if random - named:
            message = "{} stands after the bar, and nowhere on the right"
            raise mismatch(
                message, random - named, mention.span, "remove it, or add it to a factor"
            )
        if random & heads:
            message = "{} stands after the bar, and the right-hand side defines it"
            raise mismatch(message, random & heads, mention.span, "for a posterior, write `∝`")
        if random and not all(factor.heads for factor in factors):
            message = "a product of potentials cannot be conditional on {}, which is random"
            help = "its normalizer would depend on it: write one conditional, or make it an input"
            raise mismatch(message, random, mention.span, help)
    first = side.heads[0].term
    if len(side.heads) == 1 and not first.positions and not resolver.knows(first):
        return
    listed: set[int] = set()
    for mention in side.heads:
        try:
            members = set(resolver.listed(mention, side.counters))
        except Missing as missing:
            name = missing.name or written_name(mention.term)
            message = f"{name} is on the left, and no factor on the right defines it"
            help = f"add a factor for {name}, or remove it from the left"
            raise Fault("joint-mismatch", message, mention.span, help) from None
        if members - defined:
            message = "{} is on the left, and no factor on the right defines it"
            raise mismatch(message, members - defined, mention.span, "remove it from the left")
        if members & listed:
            message = f"{model.name(min(members & listed))} is listed twice"
            raise Fault("repeated-argument", message, mention.span)
        listed |= members
    if defined - listed:
        message = "the right-hand side defines {}, which the left does not list"
        raise mismatch(message, defined - listed, side.span, "add it to the left")
