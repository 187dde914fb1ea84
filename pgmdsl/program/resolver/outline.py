"""Sorts statements by their form alone, into factors, left-hand sides, declarations and claims."""

from collections.abc import Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from pgmdsl.diagnostics import Fault, Span
from pgmdsl.messages import reading as messages
from pgmdsl.program.resolver.ranges import Range, loop_ranges, product_ranges
from pgmdsl.program.vocabulary import (
    FUNCTIONS,
    POTENTIALS,
    PROBABILITIES,
    is_conditional,
    is_distribution,
)
from pgmdsl.syntax import tree

Part = TypeVar("Part")
Ranges = tuple[Range, ...]


class WrittenFactor(NamedTuple):
    """`f(heads | given)`, `heads | given ~ formula`, or `p(heads | given) = formula`."""

    span: Span
    function: tree.Reference | None  # None for a draw
    heads: tree.Items  # or a potential's arguments
    given: tuple[tree.Items, ...] = ()  # after each bar or semicolon
    signs: tuple[str, ...] = ()  # those bars and semicolons
    formula: tree.Items = ()
    rows: Sequence[tree.Row] | None = None
    is_entry: bool = False  # one number, for the states that its arguments are given

    @property
    def items(self) -> tree.Items:
        return (*self.heads, *(item for section in self.given for item in section), *self.formula)

    @property
    def is_conditional(self) -> bool:
        if not self.function or self.formula:
            return True
        return is_conditional(self.function.name, bool(self.given))


class WrittenJoint(NamedTuple):
    left: WrittenFactor
    right: Span
    is_proportional: bool


class Placed(NamedTuple, Generic[Part]):
    """A part of a statement, inside the loops over some ranges."""

    part: Part
    statement: tree.Statement
    ranges: Ranges = ()


class Outline:
    def __init__(self) -> None:
        self.factors: list[Placed[WrittenFactor] | tree.PlainFactor] = []
        self.joints: list[Placed[WrittenJoint]] = []
        self.normalizers: list[Placed[tree.Item]] = []
        self.constants: list[Placed[tree.Constant]] = []
        self.declarations: list[Placed[tree.Declaration] | tree.PlainStates] = []
        self.claims: list[Placed[tree.Claim]] = []
        self._ranges: dict[int, list[Range]] = {}  # the lines of a block share their loop's

    def add(self, statement: tree.Statement) -> None:
        """Raises Fault, after it has added what came before the fault."""
        node, ranges = statement.node, Ranges()
        while isinstance(node, tree.Loop):
            if id(node.header) not in self._ranges:
                self._ranges[id(node.header)] = loop_ranges(node.header)
            ranges += tuple(self._ranges[id(node.header)])
            node = node.body
        match node:
            case tree.PlainLines(parts):
                self.factors += (part for part in parts if type(part) is tree.PlainFactor)
                self.declarations += (part for part in parts if type(part) is tree.PlainStates)
            case tree.Formula():
                self._formula(Placed(node, statement, ranges))
            case tree.Constant(name) if ranges:
                raise messages.REPEATED_LET.at(tree.span_of(name))
            case tree.Constant():
                self.constants.append(Placed(node, statement))
            case tree.Declaration():
                self.declarations.append(Placed(node, statement, ranges))
            case tree.Claim():
                self.claims.append(Placed(node, statement, ranges))

    def _formula(self, placed: Placed[tree.Formula]) -> None:
        (sides, signs), statement, ranges = placed
        for sign in signs:
            if sign.kind in ("⊥", "!⊥"):
                raise messages.BARE_CLAIM.at(sign.span)
            if sign.kind == "~" and len(signs) > 1:
                raise messages.TWO_RELATIONS.at(signs[1].span)
        *left, right = sides
        if signs and signs[0].kind == "~":
            self.factors.append(Placed(_draw(left[0], right), statement, ranges))
        elif left and (rows := _rows(right)) is not None:
            if left[1:]:
                raise messages.TABLE_OF_SEVERAL.at(tree.span_of(right))
            factor = _called(_only_call(left[0]))
            factor = factor._replace(rows=rows, is_entry=isinstance(right, tree.Side))
            self.factors.append(Placed(factor, statement, ranges))
        elif len(left) == 1 and _is_distribution(terms := _terms(right)):
            span = Span(left[0].start, right.end)
            factor = _called(_only_call(left[0]))._replace(span=span, formula=terms)
            self.factors.append(Placed(factor, statement, ranges))
        else:
            calls = [_called(_only_call(side)) for side in left]
            self._product(Placed(_terms(right), statement, ranges))
            is_proportional = any(sign.kind == "∝" for sign in signs)
            joints = (WrittenJoint(call, tree.span_of(right), is_proportional) for call in calls)
            self.joints += (Placed(joint, statement, ranges) for joint in joints)

    def _product(self, placed: Placed[tree.Items]) -> None:
        """A `∏` reaches to the end of its bracket or statement."""
        items, statement, ranges = placed
        terms = [term for item in items for term in _multiplied(item)]
        for is_divisor, term in terms:
            if normalizer := _normalizer(term, is_divisor):
                self._normalizer(Placed(normalizer, statement, ranges))
            elif is_divisor:
                raise messages.RATIO.at(tree.span_of(term))
            elif isinstance(term, tree.Operator) and term.sign == "∏":
                ranges += tuple(product_ranges(term))
            elif isinstance(term, tree.Group) and not term.arguments.signs:
                self._product(Placed(term.arguments.items, statement, ranges))
            elif isinstance(term, tree.Call) and term.function.name not in FUNCTIONS:
                self.factors.append(Placed(_called(term), statement, ranges))
            elif not (isinstance(term, tree.Number) and term.text == "1" and terms[1:]):
                raise _not_a_factor(term)
        if terms and isinstance(last := terms[-1][1], tree.Operator):
            raise messages.EMPTY_PRODUCT.at(tree.span_of(last))

    def _normalizer(self, placed: Placed[tree.Item]) -> None:
        """In `1/Z (ψ(a, b) ψ(b, c))`, the brackets are not Z's."""
        term, statement, ranges = placed
        inside = term.arguments.items if isinstance(term, tree.Call) else ()
        calls = (item for item in tree.walk(*inside) if isinstance(item, tree.Call))
        if isinstance(term, tree.Call) and any(call.function.name in POTENTIALS for call in calls):
            self._product(Placed(inside, statement, ranges))
            placed = Placed(term.function, statement, ranges)
        self.normalizers.append(placed)


def _multiplied(item: tree.Item, is_divisor: bool = False) -> Iterator[tuple[bool, tree.Item]]:
    """The terms of a product, each with whether it divides."""
    if not isinstance(item, tree.Product):
        yield is_divisor, item
        return
    for sign, operand in zip(item.signs, item.operands):
        if sign not in ("", "*", "/"):
            raise messages.NOT_A_FACTOR.at(tree.span_of(operand))
        yield from _multiplied(operand, is_divisor != (sign == "/"))


def _normalizer(term: tree.Item, is_divisor: bool) -> tree.Item | None:
    """The `Z` of `1/Z`, `1/Z(x)` and `Z^{-1}`."""
    name = term.function if isinstance(term, tree.Call) else term
    if not isinstance(name, tree.Reference) or name.name != "Z":
        return None
    powers = [item for script in name.scripts if script.sign == "^" for item in script.items]
    return term if is_divisor or (name is term and [*map(type, powers)] == [tree.Sum]) else None


def _not_a_factor(term: tree.Item) -> Fault:
    span, name = tree.span_of(term), term.function if isinstance(term, tree.Call) else term
    word = name.name if isinstance(name, tree.Reference) else ""
    match term:
        case tree.Operator("∫"):
            return messages.INTEGRAL.at(span)
        case tree.Operator() | tree.Sum():
            return messages.SUM.at(span)
        case tree.Run():
            return messages.ELLIPSIS.at(span)
        case tree.Number():
            return messages.LOOSE_NUMBERS.at(span)
        case tree.Reference(scripts=(tree.Script("["), *_)) if word in PROBABILITIES:
            return messages.SQUARE_CALL.at(span)
        case tree.Scripted():
            return messages.POWER_OF_FACTOR.at(span)
    return (messages.FORMULA if word in FUNCTIONS or word == "e" else messages.NOT_A_FACTOR).at(
        span
    )


def _terms(side: tree.Side | tree.Table) -> tree.Items:
    if isinstance(side, tree.Table) or side.given != ():
        raise messages.NOT_A_FACTOR.at(tree.span_of(side))
    return side.items


def _is_distribution(terms: tree.Items) -> bool:
    """`N(μ, σ)`, which names no head."""
    call = terms[0] if len(terms) == 1 else None
    if not isinstance(call, tree.Call) or call.arguments.signs:
        return False
    return is_distribution(call.function.name)


def _only_call(side: tree.Side | tree.Table) -> tree.Call:
    terms = _terms(side)
    while len(terms) == 1 and isinstance(terms[0], tree.Group) and not terms[0].arguments.signs:
        terms = terms[0].arguments.items
    if len(terms) == 1 and isinstance(terms[0], tree.Call):
        return terms[0]
    is_product = any(isinstance(item, tree.Call) for item in tree.walk(*terms))
    raise (messages.STATED_TWICE if is_product else messages.NOT_A_FACTOR).at(tree.span_of(side))


def _called(call: tree.Call) -> WrittenFactor:
    (heads, *given), signs = call.arguments
    for sign in [sign for sign in signs if sign.kind == "|"][1:] + [
        s for s in signs if "⊥" in s.kind
    ]:
        raise messages.SECOND_BAR.at(sign.span)
    for sign, section in zip(signs, given):
        if not section:
            raise messages.NOTHING_GIVEN.at(sign.span)
    kinds = tuple(sign.kind for sign in signs)
    return WrittenFactor(tree.span_of(call), call.function, heads, tuple(given), kinds)


def _draw(left: tree.Side | tree.Table, right: tree.Side | tree.Table) -> WrittenFactor:
    assert isinstance(left, tree.Side)
    if len(left.items) > 1 or isinstance(left.items[0], tree.Run):
        raise messages.SEVERAL_DRAWN.at(tree.span_of(left))
    formula = _terms(right)
    calls = [term for item in formula for _, term in _factors_of(item) if type(term) is tree.Call]
    for second in [*formula[1:], *calls[1:]]:
        raise messages.TWO_RELATIONS.at(tree.span_of(second))
    given = (left.given,) if left.given else ()
    return WrittenFactor(Span(left.start, right.end), None, left.items, given, formula=formula)


def _factors_of(item: tree.Item) -> Iterator[tuple[str, tree.Item]]:
    return zip(item.signs, item.operands) if isinstance(item, tree.Product) else iter([("", item)])


def _rows(side: tree.Side | tree.Table) -> Sequence[tree.Row] | None:
    """A table's rows, or those of a bare number such as `0.9` or `4/5`."""
    if isinstance(side, tree.Table):
        return side.rows
    numbers = [_number(item) for item in side.items]
    if all(numbers) and side.given == ():
        return [tree.Row((), tuple(numbers), side.start, side.end)]
    return None


def _number(item: tree.Item) -> str:
    if isinstance(item, tree.Sum | tree.Product) and item.signs in (("-",), ("+",), ("", "/")):
        parts = [_number(operand) for operand in item.operands]
        return "".join(map(str.__add__, item.signs, parts)) if all(parts) else ""
    return item.text if isinstance(item, tree.Number) else ""
