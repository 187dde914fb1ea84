"""Reads one written factor, in two steps: what it defines, and later what else it names."""

from collections.abc import Sequence
from itertools import groupby

from pgmdsl.diagnostics import Span
from pgmdsl.messages import reading as messages
from pgmdsl.program.names import Use
from pgmdsl.program.program import Argument, Piece, SymbolicFactor
from pgmdsl.program.resolver.formulas import FormulaReader, listing
from pgmdsl.program.resolver.lists import mentions, not_a_variable
from pgmdsl.program.resolver.lookup import Lookup
from pgmdsl.program.resolver.outline import WrittenFactor
from pgmdsl.program.resolver.printing import joined, pieces_of, separator
from pgmdsl.program.resolver.scope import Mention, Scope, unbound
from pgmdsl.program.terms import Term, needed
from pgmdsl.program.vocabulary import POTENTIALS, PROBABILITIES, is_distribution
from pgmdsl.syntax import tree


class FactorReader:
    def __init__(self, written: WrittenFactor, scope: Scope, lookup: Lookup) -> None:
        self.scope, self._lookup = scope, lookup
        self._states: list[str] = []
        if written.is_entry:
            heads, *given = (tuple(map(self._event, s)) for s in (written.heads, *written.given))
            written = written._replace(heads=heads, given=tuple(given))
        self.written = written
        self.heads = mentions(scope, written.heads)  # or a potential's arguments
        self.defined: set[int] = set()  # places in `heads`
        if not self.heads:
            raise messages.NO_VARIABLE.at(written.span)

    def _event(self, item: tree.Item) -> tree.Item:
        """Notes the state in `x = 1`, and returns the variable."""
        if not isinstance(item, tree.Comparison) or item.signs != ("", "="):
            raise messages.ENTRY_NEEDS_STATES.at(tree.span_of(item))
        variable, state = item.operands
        is_word = isinstance(state, tree.Reference) and not state.scripts
        text = "".join(map(str, pieces_of([state], {}))).replace(" ", "")
        self._states.append(state.name if is_word and isinstance(state, tree.Reference) else text)
        self.scope.names.add("state", self._states[-1], tree.span_of(state))
        return variable

    def define(self, place: int) -> None:
        """Makes a head, or an argument of a potential, a random variable."""
        mention, known = self.heads[place], self.scope.known
        for inner in mention.inner:
            raise unbound(inner.term.written_name(), mention.span)
        if mention.term.is_open:
            raise messages.OPEN_HEAD.at(mention.span)
        known.random.add(mention.term.family)
        if "[" in mention.signs:
            known.bracketed.add(mention.term.stem)
        if mention.superscripts:
            known.superscripts[mention.term.family] = mention.superscripts
        self.defined.add(place)
        use: Use = "defines" if self.written.is_conditional else "couples"
        self._lookup.record(mention, "variable", use)

    def finish(self) -> tuple[SymbolicFactor, FormulaReader]:
        written = self.written
        own = [mention.term for mention in self.heads] if written.is_conditional else []
        reader = FormulaReader(self.scope, self._lookup, own)
        for place, mention in enumerate(self.heads):
            if place in self.defined:
                reader.arguments.append(Argument(mention.term, mention.span, False, True, True))
            else:
                reader.add(mention, is_listed=True)
        listed = len(reader.arguments)
        pieces: list[Piece] = ["(", *listing(self.heads)]
        for sign, items in zip(written.signs or ["|"], written.given):
            pieces += [separator(sign), *self._conditions(items, reader)]
        pieces.append(")")
        for argument in () if written.is_conditional else reader.arguments[listed:]:
            if not argument.is_fixed:
                raise messages.RANDOM_CONDITION.at(argument.span)
        function = written.function.name if written.function else "~"
        if written.function:
            pieces[:0] = self._name(written.function, reader)
        if written.formula:
            function, pieces = self._formula(reader)
        arguments = _distinct(reader.arguments, len(own))
        used = reader.counters.union(*(argument.term.counters() for argument in arguments))
        counters = needed(self.scope.counters, used)
        shown = () if written.is_entry else joined(pieces)
        factor = SymbolicFactor(function, len(own), arguments, counters, written.span, shown)
        return factor._replace(rows=written.rows, states=self._states), reader

    def _conditions(self, items: tree.Items, reader: FormulaReader) -> list[Piece]:
        """What follows a bar. A probability takes arithmetic only where it cannot be a slip."""
        function = self.written.function
        if function and function.name not in PROBABILITIES | POTENTIALS and not self._states:
            reader.parameters(tree.Call(function, tree.Arguments((items,)), 0, 0))
            return list(pieces_of(items, reader.shown))
        pieces: list[Piece] = []
        for is_name, run in groupby(items, self._is_listed):
            if is_name:
                found = mentions(self.scope, list(run))
                for mention in found:
                    reader.add(mention, is_listed=bool(function))
                pieces += [", ", *listing(found)]
                continue
            for item in run:
                if not _is_deliberate(item):
                    raise not_a_variable(item)
                reader.read([item])
                pieces += [", ", *pieces_of([item], reader.shown)]
        return pieces[1:]

    def _is_listed(self, item: tree.Item) -> bool:
        if isinstance(item, tree.Reference):
            mention = self.scope.mention(item)
            return not mention.powers and not self.scope.value(mention)
        return isinstance(item, tree.Run)

    def _name(self, function: tree.Reference, reader: FormulaReader) -> list[Piece]:
        """A factor's own name is no variable, unless it is a potential's and there is one."""
        known = self.scope.known
        if not self.written.is_conditional and known.random.has_stem(function.name):
            name = Span(function.start, function.name_end)
            reader.add(Mention(Term((function.name,)), name, (name,)))
            role = self.scope.names.recorded[function.start]
            reader.label(function)
            self.scope.names.recorded[function.start] = role
        else:
            reader.label(function)
        return list(pieces_of([function], reader.shown))

    def _formula(self, reader: FormulaReader) -> tuple[str, list[Piece]]:
        """What follows `~`. A single call prints as `Normal(y | μ, σ)`."""
        call, head = self.written.formula[0], self.heads[0].term
        if self.written.formula[1:] or not isinstance(call, tree.Call):
            reader.read(self.written.formula)
            return "~", []
        name, (first, *others) = call.function, call.arguments.sections
        is_probability = name.name in PROBABILITIES
        # In `x ~ N(x | μ)`, `x ~ N(· | μ)` and `x ~ p(x)`, the head is only named again.
        is_head = [self._term(item) for item in first] == [head] and (others or is_probability)
        is_again = bool(is_head) or [*map(type, first)] == [tree.Mark]
        is_named = is_distribution(name.name) and (
            len(call.arguments.items) > 1 or name.font == "fancy"
        )
        if is_named or name.name == head.stem or (is_probability and (is_again or others)):
            reader.label(name)
        else:
            reader.function(name, call.arguments)
        if is_head and isinstance(first[0], tree.Reference):
            self._lookup.record(self.scope.mention(first[0]), "variable")
        sections = tuple(others) if is_again else call.arguments.sections
        reader.parameters(call._replace(arguments=tree.Arguments(sections)))
        function = "P" if is_probability and name.start not in reader.shown else "~"
        if others or is_again or self.written.given or name.start in reader.shown:
            return function, []
        inside = pieces_of(first, reader.shown)
        return function, [*pieces_of([name], reader.shown), "(", head, " | ", *inside, ")"]

    def _term(self, item: tree.Item) -> Term | None:
        mention = self.scope.mention(item) if isinstance(item, tree.Reference) else None
        return mention.term if mention and not mention.powers else None


def _distinct(arguments: Sequence[Argument], heads: int) -> list[Argument]:
    """Arithmetic may repeat a variable freely."""
    listed = [argument for argument in arguments[heads:] if argument.is_listed]
    seen = {argument.term for argument in listed}
    others = {a.term: a for a in reversed(arguments[heads:]) if a.term not in seen}
    in_order = [a for a in arguments[heads:] if a.is_listed or others.get(a.term) is a]
    return [*arguments[:heads], *in_order]


def _is_deliberate(item: tree.Item) -> bool:
    """Whether arithmetic in `P(… | …)` cannot be a hyphen, a missing comma or an index."""
    match item:
        case tree.Reference(scripts=scripts):
            powers = (inner for s in scripts if s.sign == "^" for inner in tree.walk(*s.items))
            return not any(isinstance(inner, tree.Reference) for inner in powers)
        case tree.Sum(signs):
            return "-" not in signs[1:]
        case tree.Product(signs, operands):
            return any(signs) or not all(
                isinstance(o, tree.Reference | tree.Number) for o in operands
            )
    return isinstance(item, tree.Call | tree.Scripted)
