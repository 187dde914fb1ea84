"""Builds the tree as lark reads: one method for each rule of the grammar."""

import re
from typing import Any
from unicodedata import normalize

from lark import Token, Transformer, UnexpectedToken

from pgmdsl.syntax import tree

Children = list[Any]


def unquote(word: str) -> str:
    return normalize("NFC", word[1:-1].replace('""', '"') if word.startswith('"') else word)


def plain_factor(text: str, start: int = 0) -> tree.Plain:
    function, _, inside = normalize("NFC", text).replace(" ", "").partition("(")
    before, _, after = inside[:-1].partition("|")
    return tree.Plain(function, before.split(","), after.split(",") if after else [], text, start)


def plain_declaration(text: str, start: int = 0) -> tree.Declaration:
    _, name, size = text.replace(":", " ").split()
    at, end = start + text.index(name, 3), start + len(text)
    variable = tree.Reference(unquote(name), at, at + len(name))
    return tree.Declaration("var", (variable,), (), tree.Number(size, end - len(size), end))


def _start(child: Any) -> Any:
    return child.start_pos if isinstance(child, Token) else child.start


def _end(child: Any) -> Any:
    return child.end_pos if isinstance(child, Token) else child.end


def _extent(children: Children) -> tuple[int, int]:
    return _start(children[0]), _end(children[-1])


def _nodes(children: Children) -> tuple[Any, ...]:
    return tuple(child for child in children if not isinstance(child, Token))


def _tokens(children: Children) -> dict[str, str]:
    return {child.type: str(child) for child in children if isinstance(child, Token)}


def _arithmetic(children: Children, implied: str = "") -> tree.Arithmetic:
    operators, pending = [], ""
    operands: list[tree.Item] = []
    for child in children:
        if isinstance(child, Token):
            pending += child
        else:
            operators.append(implied + pending if operands else pending)
            operands.append(child)
            pending = ""
    return tree.Arithmetic(tuple(operators), tuple(operands), *_extent(children))


class TreeBuilder(Transformer[Token, tree.Node]):
    def equation(self, children: Children) -> tree.Equation:
        sides, is_proportional = _nodes(children), "∝" in children[1::2]
        if isinstance(sides[-1], tree.Table):
            return tree.Equation(sides[:-1], is_proportional, sides[-1])
        return tree.Equation(sides, is_proportional)

    def product(self, children: Children) -> tree.Product:
        return tree.Product(tuple(children))

    def plain(self, children: Children) -> tree.Plain:
        return plain_factor(str(children[0]), _start(children[0]))

    def call(self, children: Children) -> tree.Call:
        return tree.Call(children[0], children[2], *_extent(children))

    def normalizer(self, children: Children) -> tree.Normalizer:
        return tree.Normalizer(str(children[0]), _start(children[0]))

    def arguments(self, children: Children) -> tuple[Any, ...]:
        return _nodes(children)

    items = variables = arguments

    def run(self, children: Children) -> tree.Pair:
        return tree.Pair("run", children[0], children[1], *_extent(children))

    variable_run = run

    def event(self, children: Children) -> tree.Pair:
        return tree.Pair("event", children[0], children[1], *_extent(children))

    def slice(self, children: Children) -> tree.Pair:
        return tree.Pair("slice", children[0], children[1], *_extent(children))

    def dot(self, children: Children) -> tree.Open:
        return tree.Open("", None, *_extent(children))

    every = dot

    def bound(self, children: Children) -> tree.Open:
        return tree.Open(str(children[0]), children[1], *_extent(children))

    def big_product(self, children: Children) -> tree.BigProduct:
        if isinstance(children[0], tree.Range):
            return tree.BigProduct(tuple(children))
        if not isinstance(children[0], list):
            children = children[1:] + children[:1]
        counters, low, high = children
        return tree.BigProduct(tuple(tree.Range(counter, low, high) for counter in counters))

    def counters(self, children: Children) -> list[tree.Reference]:
        return [self.reference([name]) for name in children]

    def upper_bound(self, children: Children) -> Any:
        if not isinstance(children[0], Token):
            return children[0]
        return self.reference(children) if children[0].type == "NAME" else self.number(children)

    def draw(self, children: Children) -> tree.Draw:
        return tree.Draw(children[0], children[1] if len(children) > 2 else (), children[-1])

    def table(self, children: Children) -> tree.Table:
        return tree.Table(_nodes(children), False, *_extent(children))

    def row(self, children: Children) -> tree.Row:
        states = re.findall(r'(?:"[^"]*")+|[^ ,:]+', children[0]) if len(children) > 1 else []
        numbers = re.sub(" */ *", "/", children[-1]).replace(",", " ").split()
        return tree.Row(tuple(map(unquote, states)), tuple(numbers), *_extent(children))

    def numbers(self, children: Children) -> tree.Table:
        return tree.Table((self.row(children),), True, *_extent(children))

    def loop(self, children: Children) -> tree.Loop:
        return tree.Loop(tuple(children[:-1]), children[-1])

    def range(self, children: Children) -> tree.Range:
        return tree.Range(self.reference(children[:1]), children[1], children[2])

    def constant(self, children: Children) -> tree.Constant:
        return tree.Constant(self.reference(children[:1]), children[1])

    def plain_declaration(self, children: Children) -> tree.Declaration:
        return plain_declaration(str(children[0]), _start(children[0]))

    def declaration(self, children: Children) -> tree.Declaration:
        return tree.Declaration(str(children[0]), children[1], *(children[2:] or [()])[0])

    def states(self, children: Children) -> tuple[tuple[str, ...], None]:
        return tuple(unquote(str(state)) for state in children[1:-1:2]), None

    def size(self, children: Children) -> tuple[tuple[()], tree.Item]:
        return (), children[0]

    def assertion(self, children: Children) -> Any:
        return children[0]

    question = assertion

    def claim(self, children: Children) -> tree.Claim:
        tokens, (xs, ys, *given) = _tokens(children), _nodes(children)
        is_negated = ("NOT" in tokens) != tokens["INDEPENDENT"].startswith("!")
        conditions = None if "ANY" in tokens else given[0] if given else ()
        return tree.Claim(xs, ys, conditions, is_negated, "IN_MORAL" in tokens)

    def set(self, children: Children) -> Any:
        return children[0] if children else ()

    def reference(self, children: Children) -> tree.Reference:
        suffixes = tuple(
            tree.Suffix(str(part), (), *_extent([part])) if isinstance(part, Token) else part
            for part in children[1:]
        )
        name = str(children[0])
        return tree.Reference(unquote(name), *_extent(children), suffixes, name[0] == '"')

    def index(self, children: Children) -> tree.Suffix:
        return tree.Suffix(children[0][0], _nodes(children), *_extent(children))

    def sum(self, children: Children) -> tree.Arithmetic:
        return _arithmetic(children)

    signed = multiple = sum

    def power(self, children: Children) -> tree.Arithmetic:
        return _arithmetic(children, "^")

    def broken_line(self, children: Children) -> None:
        raise UnexpectedToken(children[-1], {"RPAR"})  # type: ignore[no-untyped-call]

    def number(self, children: Children) -> tree.Number:
        return tree.Number(str(children[0]), *_extent(children))

    def group(self, children: Children) -> tree.Group:
        return tree.Group(str(children[0]), children[1], *_extent(children))
