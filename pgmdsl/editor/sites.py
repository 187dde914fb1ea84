"""Where names stand in a statement, and what each may mean there.

A statement that cannot be parsed is read word by word, so that a half-typed line still counts.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import Literal, NamedTuple

from pgmdsl.diagnostics import Fault
from pgmdsl.model.calls import PROBABILITIES, is_conditional
from pgmdsl.syntax import tree
from pgmdsl.syntax.builder import unquote
from pgmdsl.syntax.parser import parse_question, terminal
from pgmdsl.syntax.symbols import FUNCTIONS

Role = Literal[
    "let",  # a constant, where it gets its value
    "for",  # an index, where it is bound
    "head",
    "input",
    "argument",  # of a potential
    "condition",  # after the bar of a left-hand side
    "declared",
    "listed",  # can only be a variable
    "value",  # an index, a constant or a variable
    "optional",  # a variable if there is one of that name, and otherwise a function
    "function",
    "state",
]
Counters = tuple[tree.Reference, ...]

KEYWORDS: tuple[str, ...] = ("assert", "for", "let", "var", "latent", "observed", "input")
KEYWORDS += ("exposure", "outcome", "adjusted", "selected")
INNER_KEYWORDS = ("not", "in", "moral", "real")

_BINDER = re.compile(r"([^\W\d]\w*)(?= +in (?!moral))|(?:∏|Π|prod)(?:\^\S+?)?_\{ *(\w+) *=")
_SUFFIXES = re.compile(r"(?:\[[^][\n]*\]|_\{(?:[^{}\n]|\{[^{}\n]*\})*+\}|\^\{\([^()\n]*\)\}|_\w+)+")
_STATES = re.compile(r"[:=]\s*\{[^{}()]*+(?!\()|^[^(){}\n]*:[-+/., 0-9e]*$|= *\w+(?= *[,|)])", re.M)


class Site(NamedTuple):
    reference: tree.Reference
    role: Role
    counters: Counters


def sites(node: tree.Node, text: str, counters: Counters = ()) -> Iterator[Site]:
    """`text` is the statement in plain spelling."""
    match node:
        case tree.Plain():
            yield from _call(node.as_call(), counters)
        case tree.Declaration(keyword, variables, states, size):
            yield from inside(variables, "input" if keyword == "input" else "declared", counters)
            yield from _states(text, variables[-1].end, len(states))
            if size and size[0] != "real":
                yield from inside([size], "value", counters)
        case tree.Loop(ranges, body):
            yield from _bound(ranges, counters)
            yield from sites(body, text, counters + tuple(each.counter for each in ranges))
        case tree.Constant(name, value):
            yield Site(name, "let", ())
            yield from inside([value], "value", counters)
        case tree.Claim(xs, ys, given):
            yield from inside([*xs, *ys, *(given or ())], "listed", counters)
        case tree.Draw(heads, given, distribution):
            yield from inside(heads, "head", counters)
            yield from inside(given, "listed", counters)
            for site in inside([distribution], "value", counters):
                is_named = site.reference.start == distribution.start and site.role == "optional"
                is_fixed = is_named and site.reference.name.split("_")[0] in ("N", *PROBABILITIES)
                yield site._replace(role="function") if is_fixed else site
        case tree.Equation(sides, _, table):
            for side in sides:
                yield from _product(side, counters, is_left=side is not sides[-1])
            for row in table.rows if table else ():
                yield from _states(text, row.start, len(row.states))


def inside(items: Iterable[tree.Item], role: Role, counters: Counters) -> Iterator[Site]:
    """The names in a list of variables, or in arithmetic."""
    for item in items:
        match item:
            case tree.Reference():
                is_optional = role == "value" and item.name in FUNCTIONS
                yield Site(item, "optional" if is_optional else role, counters)
            case tree.Pair(kind, left, right):  # the `mu` of `Normal(mu=a)` names nothing
                yield from inside([right] if kind == "event" else [left, right], role, counters)
            case tree.Open(_, bound) if bound:
                yield from inside([bound], role, counters)
            case tree.Group(_, sections):
                for section in sections:
                    yield from inside(section, role, counters)
            case tree.Arithmetic(_, operands):
                for operand, following in zip(operands, [*operands[1:], None]):
                    is_called = isinstance(following, tree.Group) and following.start == operand.end
                    is_function = is_called and not isinstance(operand, tree.Group)
                    yield from inside([operand], "optional" if is_function else role, counters)


def _bound(ranges: Iterable[tree.Range], counters: Counters) -> Iterator[Site]:
    for counter, low, high in ranges:
        yield from inside([low, high], "value", counters)
        counters += (counter,)
        yield Site(counter, "for", counters)


def _product(product: tree.Product, counters: Counters, is_left: bool) -> Iterator[Site]:
    for term in product.terms:
        if isinstance(term, tree.BigProduct):
            yield from _bound(term.ranges, counters)
            counters += tuple(each.counter for each in term.ranges)
        elif isinstance(term, tree.Product):
            yield from _product(term, counters, is_left)
        elif isinstance(term, tree.Normalizer):
            for place, word in enumerate(_references(term.text, term.start)):
                yield Site(word, "value" if place else "function", counters)
        else:
            call = term.as_call() if isinstance(term, tree.Plain) else term
            yield from _call(call, counters, is_left)


def _call(call: tree.Call, counters: Counters, is_left: bool = False) -> Iterator[Site]:
    yield Site(call.function, "function", counters)
    first: Role = "listed" if is_left else first_role(call.function.name, len(call.sections) > 1)
    for place, section in enumerate(call.sections):
        role: Role = first if not place else "condition" if is_left else "value"
        for item in section:
            if isinstance(item, tree.Pair) and item.kind == "event":
                yield from inside([item.right], "state", ())
                item = item.left
            yield from inside([item], role, counters)


def first_role(function: str, has_bar: bool) -> Role:
    """Of the names before a factor's bar."""
    return "head" if is_conditional(function.partition("_")[0], has_bar) else "argument"


def _states(text: str, start: int, count: int) -> Iterator[Site]:
    for state in islice(terminal("STATE").finditer(text, start), count):
        yield Site(tree.Reference(unquote(state[0]), *state.span()), "state", ())


@cache
def _word_pattern() -> re.Pattern[str]:
    """A number, or else a name as the group `name`."""
    number, quoted, name = (terminal(each).pattern for each in ("NUMBER", "QUOTED", "NAME"))
    return re.compile(f"{number}|(?P<name>{quoted}|{name})")


def _references(text: str, offset: int = 0) -> Iterator[tree.Reference]:
    """Each name with its indices, if they are complete, in any plain text."""
    position = 0
    while word := _word_pattern().search(text, position):
        start, position = word.span()
        if not word["name"]:
            continue
        extent = offset + start, offset + position
        found = tree.Reference(unquote(word[0]), *extent, (), word[0][0] == '"')
        if suffixes := _SUFFIXES.match(text, position):
            try:
                _, claim = parse_question(f"{{{text[start : suffixes.end()]}}} ⊥ {{}}")
            except Fault:
                pass
            else:
                found, position = _moved(claim.xs[0], offset + start - 1), suffixes.end()
        yield found


def _moved(node: tree.Item, distance: int) -> tree.Reference:
    def move(part: object) -> object:
        if isinstance(part, tuple):
            return getattr(type(part), "_make", tuple)(map(move, part))
        return part + distance if type(part) is int else part

    moved = move(node)
    assert isinstance(moved, tree.Reference)
    return moved


def guessed_sites(text: str) -> Iterator[Site]:
    """For a statement that has a syntax error."""
    binders = {found.start(found.lastindex or 0) for found in _BINDER.finditer(text)}
    states = {n for found in _STATES.finditer(text) for n in range(*found.span())}
    counters: Counters = ()
    role: Role = "value"
    done, factors_end = 0, 0 if text.startswith("assert") else f"{text}~".index("~")
    for word in _references(text):
        between, after, done = text[done : word.start], text[word.end : word.end + 80], word.end
        if re.search(r"[|;)~=:]", between):
            role = "value"
        if word.start in binders:
            counters += (word,)
            yield Site(word, "for", counters)
        elif word.start in states:
            yield Site(word, "state", ())
        elif after.startswith("("):
            is_factor = word.start < factors_end
            role = first_role(word.name, "|" in after.partition(")")[0]) if is_factor else role
            yield Site(word, "function" if is_factor else "optional", counters)
        elif _is_keyword(word, text[max(word.start - 20, 0) : word.start]):
            role = _AFTER_KEYWORD.get(word.name, role)
        else:
            is_index = "[" in between or "{" in between
            is_drawn = after.lstrip().startswith("~")
            yield Site(word, "value" if is_index else "head" if is_drawn else role, counters)


_AFTER_KEYWORD: dict[str, Role] = {"let": "let", "input": "input", "var": "declared"}


def _is_keyword(word: tree.Reference, before: str) -> bool:
    if word.is_quoted or word.suffixes:
        return False
    if word.name in KEYWORDS:
        return before.rstrip()[-1:] in ("", ":")
    return word.name in INNER_KEYWORDS and before.rstrip()[-1:] not in "(,|⊥"
