"""Reads `let`, `var`, the roles, and the inputs that `input` and left-hand sides name."""

from collections.abc import Iterator

from pgmdsl.messages import reading as messages
from pgmdsl.program.families import Family
from pgmdsl.program.findings import Missing
from pgmdsl.program.program import Declared, Input
from pgmdsl.program.resolver.lists import mentions
from pgmdsl.program.resolver.lookup import Lookup
from pgmdsl.program.resolver.outline import WrittenFactor
from pgmdsl.program.resolver.scope import Mention, Scope, unbound
from pgmdsl.program.resolver.slips import could_be_slip
from pgmdsl.program.terms import Index, Size, Sizes, Term, needed
from pgmdsl.program.values import value_of
from pgmdsl.syntax import tree


def read_constant(node: tree.Constant, scope: Scope, overrides: Sizes, seen: set[str]) -> None:
    mention, known = scope.mention(node.name), scope.known
    name, value = mention.term.written_name(), node.value
    scope.names.add("size", name, mention.span, "defines")
    if name in seen:
        raise messages.SECOND_LET.at(mention.span, name=name)
    seen.add(name)
    if isinstance(value, tree.Group) and value.bracket == "[":
        items = value.arguments.items
        numbers = tuple(_value(scope.number(item), scope, item) for item in items)
        known.sizes[name] = overrides.get(name, numbers)
    elif (index := scope.number(value)).multiples and name not in overrides:
        known.derived[name] = index
    else:
        known.sizes[name] = overrides.get(name, index.offset)


def _value(index: Index, scope: Scope, item: tree.Item) -> int:
    for atom in index.atoms():
        if isinstance(atom, Size) and atom.name in scope.known.open:
            raise unbound(atom.name, tree.span_of(item))
    return value_of(index, scope.known.sizes, tree.span_of(item))


def read_declaration(node: tree.Declaration, scope: Scope, lookup: Lookup) -> Declared:
    for state in node.states:
        scope.names.add("state", state.text, state.span, "defines")
    found = [a for m in mentions(scope, node.variables) for a in lookup.named(m, "declares")]
    states = [state.text for state in node.states]
    declaration = Declared(node.keyword, found, scope.counters, states)
    if not node.size:
        return declaration
    return declaration._replace(size=_size(node.size, scope), size_span=tree.span_of(node.size))


def _size(item: tree.Item, scope: Scope) -> Index | None:
    """None for `real`."""
    span = tree.span_of(item)
    if isinstance(item, tree.Number) and not item.text.isdigit():
        raise messages.ODD_SIZE.at(span)
    if isinstance(item, tree.Reference) and len(item.name) > 2:
        if scope.value(scope.mention(item)):
            return scope.number(item)
        if item.name != "real":
            raise messages.UNKNOWN_SIZE.at(span, name=item.name)
        scope.names.add("label", "real", span)
        return None
    return scope.number(item)


def conditions(side: WrittenFactor, scope: Scope) -> list[Mention]:
    """The names after the bar of a left-hand side, where `σ^2` stands for `σ`."""
    found: list[Mention] = []
    for items in side.given:
        bare = [_without_power(item) for item in items]
        found += (m for m in mentions(scope, bare) if not scope.value(m))
    return found


def _without_power(item: tree.Item) -> tree.Item:
    if not isinstance(item, tree.Reference):
        return item
    kept = (s for s in item.scripts if s.sign != "^" or [*map(type, s.items)] != [tree.Number])
    return item._replace(scripts=tuple(kept))


def add_input(mention: Mention, scope: Scope, lookup: Lookup, is_declared: bool) -> Iterator[Input]:
    """Fixes a name that is not random. Unrolling tells which members of a random family are."""
    term, known = mention.term, scope.known
    is_whole = not term.positions or term.is_open
    is_random = (
        known.random.has_stem(term.stem) if is_whole else bool(known.random.named_by(term.family))
    )
    lookup.record(
        mention, "variable" if is_random else "input", "names" if is_random else "defines"
    )
    if is_random and (is_whole or term.family not in known.random):
        if is_declared:
            raise messages.RANDOM_INPUT.at(mention.span, name=term.written_name())
        return
    is_new = not (is_random or is_declared or known.fixed.has_stem(term.stem))
    if is_new and could_be_slip(term.stem, known.random):
        raise Missing(term.stem, mention.span)
    if is_whole:
        term = Term.named(term.stem)
    if not is_random:
        known.fixed.add(Family(term.stem) if is_whole else term.family)
    yield Input(term, mention.span, needed(scope.counters, term.counters()), is_declared)
