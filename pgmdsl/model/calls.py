"""Reads one written factor: its heads, what follows its bar, its label and how it prints."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from pgmdsl.diagnostics import Fault, Span
from pgmdsl.model.factors import Piece
from pgmdsl.model.lists import mentions, not_a_variable
from pgmdsl.model.loops import needed
from pgmdsl.model.scope import PARENT_FUNCTIONS, Scope, walk
from pgmdsl.model.terms import Counter, Mention, Term
from pgmdsl.syntax import advice, tree
from pgmdsl.syntax.symbols import FUNCTIONS

PROBABILITIES = frozenset({"P", "p", "Pr"})
POTENTIALS = frozenset({"ψ", "φ", "Ψ", "Φ", "psi", "phi", "Psi", "Phi"})
_MOST_LABEL_PARTS = 8
_POWERS = ("T", "{T}", "{2}", "{-1}")


def is_conditional(function: str, has_bar: bool) -> bool:
    return function in PROBABILITIES or (has_bar and function not in POTENTIALS)


class Use(NamedTuple):
    """A factor as written, before its names are looked up."""

    function: str
    is_conditional: bool
    span: Span
    counters: tuple[Counter, ...]  # those that it repeats over
    heads: list[Mention]  # before the bar; a potential's arguments
    listed: list[Mention]  # after the bar, where naming one twice is a mistake
    computed: list[Mention]  # in arithmetic
    optional: list[Mention]  # functions and numbers in arithmetic, unless they are variables
    labels: list[Mention]
    called: list[Mention]  # those of the optional that are functions, unless they are variables
    states: list[str]  # for a table entry, those of the heads and the listed
    pieces: tuple[Piece, ...]

    def mentions(self) -> list[Mention]:
        return self.heads + self.listed + self.computed + self.optional


def read_call(scope: Scope, call: tree.Call, is_entry: bool = False) -> Use:
    function = call.function.name.partition("_")[0]
    reader = _Reader(scope, function)
    before, *after = call.sections
    if function in FUNCTIONS or function in ("sum", "Σ"):
        raise (advice.EXPONENTIAL if function in FUNCTIONS else advice.SUM).at(scope.span(call))
    gaps = [(a[-1].end, b[0].start) for a, b in zip(call.sections, after)]
    if len(bars := [gap for gap in gaps if "|" in scope.text(*gap)]) > 1:
        span = scope.span(tree.Number("", *bars[1]))
        raise Fault("syntax", "a factor has only one bar", span, "put commas between its parents")
    if is_entry:
        before, *after = (tuple(map(reader.event, part)) for part in call.sections)
    reader.heads += reader.listing(before)
    for section in after:
        reader.conditions(section)
    opening = call.function.end + scope.text(call.function.end, before[0].start).index("(")
    pieces = [
        reader.label(call.function),
        *reader.splice(scope.text(opening, call.end), opening),
    ]
    conditional = is_conditional(function, bool(after))
    return reader.finish(conditional, scope.span(call), () if is_entry else pieces)


def read_draw(scope: Scope, draw: tree.Draw) -> Use:
    head, distribution = draw.heads[0], draw.distribution
    span = Span(scope.span(head).start, scope.span(distribution).end)
    if len(draw.heads) > 1 or not isinstance(head, tree.Reference):
        raise advice.SEVERAL_DRAWN.at(Span(span.start, scope.span(draw.heads[-1]).end))
    reader = _Reader(scope, "~")
    reader.heads += reader.listing([head])
    reader.computed += mentions(scope, draw.given)
    match distribution:
        case tree.Arithmetic(("", ""), (tree.Reference() as name, tree.Group("(") as group)):
            pieces = reader.distribution(name, group)
            return reader.finish(True, span, () if draw.given else pieces)
        case tree.Arithmetic(operators, operands) if set(operators) <= {"", "*"}:
            calls = [
                b for a, b in pairwise(operands) if isinstance(b, tree.Group) and a.end == b.start
            ]
            if len(calls) > 1:
                raise advice.ONE_A_LINE.at(scope.span(calls[1]))
    reader.arithmetic([distribution])
    return reader.finish(True, span, ())


class _Reader:
    def __init__(self, scope: Scope, function: str) -> None:
        self.scope, self.function = scope, function
        self.heads: list[Mention] = []
        self.listed: list[Mention] = []
        self.computed: list[Mention] = []
        self.optional: list[Mention] = []
        self.labels: list[Mention] = []
        self.called: list[Mention] = []
        self.states: list[str] = []
        self._shown: list[tuple[int, int, Sequence[Piece]]] = []
        self._counters: set[Counter] = set()

    def finish(self, conditional: bool, span: Span, pieces: Sequence[Piece]) -> Use:
        lists = self.heads, self.listed, self.computed, self.optional, self.labels
        used = self._counters.union(*(m.term.counters() for group in lists for m in group))
        counters = needed(self.scope.counters, used)
        return Use(
            self.function,
            conditional,
            span,
            counters,
            *lists,
            self.called,
            self.states,
            tuple(pieces),
        )

    def distribution(self, name: tree.Reference, group: tree.Group) -> list[Piece]:
        """What follows `~`, when it is one call. Returns how the factor prints, if it can say."""
        scope, head = self.scope, self.heads[0].term
        if name.name.partition("_")[0] in PROBABILITIES:
            self.function = "P"
        label, ((first, *beside), *others) = self.label(name), group.sections
        # In `x ~ N(x | μ)`, `x ~ N(· | μ)` and `x ~ p(x)`, the head is only named again.
        is_head = isinstance(first, tree.Reference) and scope.term(first) == head
        is_head_again = (is_head or isinstance(first, tree.Open)) and not beside
        is_head_again &= bool(others) or self.function == "P" or not is_head
        if is_head_again and self.function != "P" and name.name != "N":
            # `θ ~ G(·)` draws from a variable, if there is one of that name.
            self.optional.append(Mention(scope.term(name), scope.span(name)))
        for section in others if is_head_again else group.sections:
            self.arithmetic([item if others else _without_keyword(item) for item in section])
        if others or is_head_again:
            return []
        inside = self.splice(scope.text(group.start + 1, group.end), group.start + 1)
        return [label, "(", head, " | ", *inside]

    def event(self, item: tree.Item) -> tree.Item:
        """Note the state in `x = 1`, and return the variable."""
        if not (isinstance(item, tree.Pair) and item.kind == "event"):
            help = "write `P(b = 1 | a = 0) = 0.9`, or a whole table in curly brackets"
            message = "a single number needs a state for each variable"
            raise Fault("syntax", message, self.scope.span(item), help)
        state = item.right
        is_word = isinstance(state, tree.Reference) and not state.suffixes
        text = self.scope.text(state.start, state.end).replace(" ", "")
        self.states.append(state.name if is_word else text)  # type: ignore[union-attr]
        return item.left

    def listing(self, items: Sequence[tree.Item]) -> list[Mention]:
        found = mentions(self.scope, items)
        if found:
            pieces: list[Piece] = [piece for term, _ in found for piece in (", ", term)]
            self._shown.append((items[0].start, items[-1].end, pieces[1:]))
        return found

    def conditions(self, items: Sequence[tree.Item]) -> None:
        """What follows a bar. A probability takes arithmetic only where it cannot be a slip."""
        is_strict = self.function in PROBABILITIES or self.function in POTENTIALS
        if not is_strict and not self.states:
            self.arithmetic(items)
            return
        names: list[tree.Item] = []
        for item in [*items, None]:
            if item and self._is_listed(item):
                names.append(item)
                continue
            self.listed += self.listing(names)
            names = []
            if item:
                if not _is_deliberate(item):
                    raise not_a_variable(self.scope, item)
                self.arithmetic([item])

    def _is_listed(self, item: tree.Item) -> bool:
        if isinstance(item, tree.Reference):
            return not self.scope.value(item)
        return isinstance(item, tree.Pair)

    def arithmetic(self, items: Sequence[tree.Item], is_exponent: bool = False) -> None:
        for item in items:
            if isinstance(item, tree.Pair):
                self.computed += self.listing([item])
            elif isinstance(item, tree.Group):
                for section in item.sections:
                    self.arithmetic(section, is_exponent)
            elif isinstance(item, tree.Reference):
                self._name(item, item.name in FUNCTIONS or (is_exponent and item.name == "T"))
            elif isinstance(item, tree.Arithmetic):
                self._operands(item, is_exponent)

    def _operands(self, item: tree.Arithmetic, is_exponent: bool) -> None:
        for operator, operand, following in zip(
            item.operators, item.operands, [*item.operands[1:], None]
        ):
            base = operand
            if isinstance(operand, tree.Arithmetic) and operand.operators[-1].startswith("^"):
                base = operand.operands[0]
            is_called = isinstance(following, tree.Group) and following.start == operand.end
            if is_called and isinstance(base, tree.Reference):
                if base.name in PARENT_FUNCTIONS:
                    raise advice.PARENT_SCHEMA.at(self.scope.span(item))
                if base.name.endswith("_"):
                    raise advice.GLUED_INDEX.at(self.scope.span(item))
                if self._is_index_of_family(base, following):
                    raise advice.GLUED_INDEX.at(self.scope.span(item))
                self._name(base, is_optional=True)
                self.called += self.optional[-1:] * (not self.scope.value(base))
                self.optional += _label_terms(self.scope, base)
                if isinstance(operand, tree.Arithmetic):
                    self.arithmetic(operand.operands[1:], is_exponent=True)
            else:
                self.arithmetic([operand], is_exponent or operator.startswith("^"))
        base, exponent = item.operands[0], item.operands[-1]
        is_plain_power = (
            isinstance(exponent, tree.Number)
            or self.scope.text(exponent.start, exponent.end) in _POWERS
        )
        if (
            item.operators[-1] == "^"
            and not is_plain_power
            and self._is_index_of_family(base, exponent)
        ):
            raise advice.SUPERSCRIPT.at(self.scope.span(item))

    def _is_index_of_family(self, name: tree.Item, inside: tree.Item | None) -> bool:
        """`x(t)` and `x^t` would name all of `x`, where one member was surely meant."""
        if not isinstance(name, tree.Reference) or name.suffixes:
            return False
        names = (node for node in walk(inside) if isinstance(node, tree.Reference))
        return all(map(self.scope.value, names)) and name.name in self.scope.file.indexed_stems

    def _name(self, reference: tree.Reference, is_optional: bool) -> None:
        mention = Mention(self.scope.term(reference), self.scope.span(reference))
        value = self.scope.value(reference)
        (self.optional if is_optional or value else self.computed).append(mention)
        shown: Piece = mention.term
        if value and value.counters():
            self._counters |= value.counters()
            shown = value
        self._shown.append((reference.start, reference.end, [shown]))

    def label(self, function: tree.Reference) -> Piece:
        """Note what a factor's subscript names, and return how the factor's name prints."""
        self.labels += _label_terms(self.scope, function)
        try:
            term = self.scope.term(function)
        except Fault:  # a label may be any text
            term = Term(("",))
        self._counters |= term.counters()
        if term.counters():
            return term
        return re.sub(r"\s+", "", self.scope.text(function.start, function.end))

    def splice(self, text: str, offset: int) -> list[Piece]:
        """The text, with each variable in it as a term."""
        pieces: list[Piece] = []
        done = 0
        for start, end, shown in sorted(self._shown, key=lambda entry: entry[0]):
            if start >= offset:
                pieces += [_tidy(text[done : start - offset]), *shown]
                done = end - offset
        return [*pieces, _tidy(text[done:])]


def _without_keyword(item: tree.Item) -> tree.Item:
    """`Normal(mu=a)` names only `a`."""
    return item.right if isinstance(item, tree.Pair) and item.kind == "event" else item


def _tidy(text: str) -> str:
    """The author's arithmetic, without the spaces that dropped LaTeX leaves."""
    text = re.sub(r"\s*\|\s*", " | ", re.sub(r"\s*([,;])\s*", r"\1 ", re.sub(r"\s+", " ", text)))
    return text.replace("( ", "(").replace(" )", ")").replace("^{2}", "^2")


def _is_deliberate(item: tree.Item) -> bool:
    """Whether arithmetic in `P(… | …)` cannot be a hyphen, a missing comma or an index."""
    if isinstance(item, tree.Reference):
        return True
    if not isinstance(item, tree.Arithmetic) or "-" in item.operators[1:]:
        return False
    if item.operators[-1].startswith("^"):
        return not any(isinstance(node, tree.Reference) for node in walk(item.operands[1:]))
    return any(item.operators) or not all(
        isinstance(operand, tree.Reference | tree.Number) for operand in item.operands
    )


def _label_terms(scope: Scope, function: tree.Reference) -> list[Mention]:
    """Everything in a subscript that could be the name of a variable."""
    span = scope.span(function)
    names = [node for node in walk(function.suffixes) if isinstance(node, tree.Reference)]
    pieces = function.name.split("_")[1:_MOST_LABEL_PARTS]
    for start in range(len(pieces)):
        names += [
            tree.Reference("_".join(pieces[start:end]), function.start, function.end)
            for end in range(start + 1, len(pieces) + 1)
        ]
    inner = {id(n) for name in names for n in walk(name.suffixes) if isinstance(n, tree.Reference)}
    kept = (name for name in names if id(name) not in inner and not scope.value(name))
    return [Mention(scope.term(name), span) for name in kept if name.name]
