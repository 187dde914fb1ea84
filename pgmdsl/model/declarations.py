"""Reads `let`, `var` and the roles."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from pgmdsl.diagnostics import Fault, Span
from pgmdsl.model.calls import PROBABILITIES
from pgmdsl.model.factorization import Factorization
from pgmdsl.model.lists import mentions
from pgmdsl.model.loops import batches, measure, needed, value_of
from pgmdsl.model.resolver import Resolver
from pgmdsl.model.scope import Scope
from pgmdsl.model.terms import Mention
from pgmdsl.model.variables import ASSUMED_BINARY, REAL, UNKNOWN, Domain
from pgmdsl.syntax import tree

Constants = Mapping[str, int | tuple[int, ...]]

_CONTRADICTORY_ROLES = [("latent", "observed")]
_SMALL_DOMAINS = {str(size): Domain("declared", size) for size in range(1, 101)}


def _bad(message: str, span: Span, help: str = "") -> Fault:
    return Fault("bad-declaration", message, span, help)


def read_constant(scope: Scope, node: tree.Constant, overrides: Constants, seen: set[str]) -> None:
    name, value = node.name.name, node.value
    if name in seen:
        raise _bad(f"`{name}` already has a value", scope.span(node.name))
    seen.add(name)
    is_list = isinstance(value, tree.Group) and value.bracket == "["
    items = list(chain.from_iterable(value.sections)) if is_list else [value]  # type: ignore[union-attr]
    numbers = tuple(value_of(scope.number(item), scope.span(item)) for item in items)
    scope.file.constants[name] = overrides.get(name, numbers if is_list else numbers[0])


def declare_plainly(model: Factorization, scope: Scope, node: tree.Declaration) -> bool:
    """The short way for `var a: 3`, which a written-out model has for each variable."""
    _, (first, *others), _, size = node
    if others or scope.counters or type(size) is not tree.Number:
        return False
    if type(first) is not tree.Reference or first.suffixes:
        return False
    variable, domain = model.variables.find(first.name), _SMALL_DOMAINS.get(size.text)
    if variable is None or domain is None or model.domains[variable] is not ASSUMED_BINARY:
        return False
    model.domains[variable] = domain
    return True


def declare(model: Factorization, resolver: Resolver, scope: Scope, node: tree.Declaration) -> None:
    for mention in mentions(scope, node.variables):
        if node.keyword == "var":
            for domain, members in _domains(resolver, scope, node, mention):
                _assign(model, members, domain, mention.span)
        else:
            named = list(resolver.listed(mention, scope.counters))
            random = [v for v in named if v >= 0]
            if named and not random and node.keyword != "observed":
                message = f"{model.name(named[0])} is an input: it is fixed, not random"
                raise _bad(message, mention.span, f"give it a factor, or drop `{node.keyword}`")
            mark(model, node.keyword, random, mention.span)


def _domains(
    resolver: Resolver, scope: Scope, node: tree.Declaration, mention: Mention
) -> Iterator[tuple[Domain, Iterable[int]]]:
    size, span = node.size, mention.span
    if size is None:
        yield listed_domain(node.states, span), resolver.listed(mention, scope.counters)
    elif isinstance(size, tree.Reference) and not scope.value(size) and len(size.name) > 2:
        if size.name != "real":
            help = "write a number of states, `real`, or a list such as `{yes, no}`"
            raise _bad(f"`{size.name}` is neither a constant nor `real`", scope.span(size), help)
        yield REAL, resolver.listed(mention, scope.counters)
    else:
        try:
            index = scope.number(size)
        except Fault as fault:
            if fault.diagnostic.code != "syntax":
                raise
            raise _bad("a number of states is a whole number", scope.span(size)) from None
        counters = needed(scope.counters, index.counters() | mention.term.counters())
        if measure(counters, [mention.term], span, resolver.budget):
            sizes = chain.from_iterable(b.evaluate(index) for b in batches(counters, span))
            for count, members in zip(sizes, resolver.named(mention, counters).ragged()):
                if count < 1:
                    raise _bad("a variable needs at least one state", scope.span(size))
                yield _SMALL_DOMAINS.get(str(count)) or Domain("declared", count), members


def listed_domain(states: Sequence[str], span: Span) -> Domain:
    if len(set(states)) < len(states):
        twice = next(state for state, times in Counter(states).items() if times > 1)
        raise _bad(f"the state `{twice}` is listed twice", span)
    if not states:
        raise _bad("a variable needs at least one state", span)
    return Domain("declared", len(states), tuple(states))


def _assign(model: Factorization, members: Iterable[int], domain: Domain, span: Span) -> None:
    for member in members:
        if model.domain(member) not in (ASSUMED_BINARY, UNKNOWN, domain):
            raise _bad(f"{model.name(member)} is already declared with other states", span)
        if member >= 0:
            model.domains[member] = domain
        else:
            model.input_domains[~member] = domain


def mark(model: Factorization, role: str, variables: Sequence[int], span: Span) -> None:
    for first, second in _CONTRADICTORY_ROLES:
        other = {first: second, second: first}.get(role)
        if other and (both := model.roles[other].intersection(variables)):
            raise _bad(f"{model.name(min(both))} cannot be both {first} and {second}", span)
    model.roles[role].update(variables)


def settle_domains(model: Factorization, selected: set[str]) -> None:
    """What heads a named distribution, or is selected from, is not taken for binary."""
    named = [f for f in model.factors if f.heads and f.function not in PROBABILITIES]
    families = (model.variables.family(stem % ()) for stem in selected)
    unsized = set(chain(*(factor.defined() for factor in named), *families))
    unsized.difference_update(*(axes for table in model.tables for axes in table.instances))
    for variable in unsized:
        if model.domains[variable] is ASSUMED_BINARY:
            model.domains[variable] = UNKNOWN
