"""Finds the variables in arithmetic, wherever a name can stand."""

from collections.abc import Collection, Iterable

from pgmdsl.diagnostics import Span
from pgmdsl.messages import reading as messages
from pgmdsl.program.findings import Missing, Undefined
from pgmdsl.program.program import Argument, Piece
from pgmdsl.program.resolver.lists import mentions
from pgmdsl.program.resolver.lookup import Lookup
from pgmdsl.program.resolver.printing import pieces_of
from pgmdsl.program.resolver.scope import Mention, Scope
from pgmdsl.program.resolver.slips import could_be_slip
from pgmdsl.program.terms import Counter, Term
from pgmdsl.program.vocabulary import FUNCTIONS, PARAMETERS, PARENT_FUNCTIONS, is_distribution
from pgmdsl.syntax import tree

_LONGEST_GLUED = 5


class FormulaReader:
    """Gathers the arguments of one factor."""

    def __init__(self, scope: Scope, lookup: Lookup, heads: Collection[Term] = ()) -> None:
        self.scope, self._lookup, self._heads = scope, lookup, heads
        self.arguments: list[Argument] = []
        self.undefined: list[Undefined] = []
        self.counters: set[Counter] = set()  # those that it uses outside its arguments
        # How each name prints, by where it starts, and the powers that follow it.
        self.shown: dict[int, tuple[list[Piece], tuple[tree.Script, ...]]] = {}

    def add(self, mention: Mention, is_listed: bool = False) -> None:
        self.counters |= mention.term.counters()
        try:
            found = self._lookup.meaning(mention, self._heads)
        except Missing as missing:
            self.undefined.append(missing.finding(is_argument=True))
            return
        self.arguments += (each._replace(is_listed=is_listed and len(found) == 1) for each in found)

    def read(self, items: Iterable[tree.Item]) -> None:
        for item in items:
            if isinstance(item, tree.Reference):
                self._name(item)
            elif isinstance(item, tree.Call):
                self.function(item.function, item.arguments)
                self.parameters(item)
            elif isinstance(item, tree.Run):
                self._run(item)
            elif isinstance(item, tree.Operator):
                raise messages.SUM_IN_FORMULA.at(tree.span_of(item))
            else:
                self.read(tree.children(item))

    def parameters(self, call: tree.Call) -> None:
        """`Normal(mu=a)` names only `a`; but `ifelse(z = 1, a, b)` names `z` too."""
        for item in call.arguments.items:
            match item:
                case tree.Comparison(("", "="), (tree.Reference(name, scripts=()) as word, value)):
                    is_keyword = name in PARAMETERS and is_distribution(call.function.name)
                    if is_keyword or not self._is_known(self.scope.mention(word)):
                        self.scope.names.add("label", name, tree.span_of(word))
                        self.read([value])
                        continue
            self.read([item])

    def _is_known(self, mention: Mention) -> bool:
        return bool(self._lookup.selection(mention)[1])

    def _name(self, reference: tree.Reference) -> None:
        known = self._lookup.known
        is_own = known.random.has_stem(reference.name) or known.fixed.has_stem(reference.name)
        if not reference.name or (reference.name in FUNCTIONS and not is_own):
            self.function(reference, tree.Arguments(()))
            return
        mention = self.scope.mention(reference)
        value = self.scope.value(mention)
        if not value and not self._is_known(mention) and self._read_glued(reference):
            return
        if value:
            self.counters |= value.counters()
            for selector in mention.inner:
                self.add(selector)
        if not value or self._is_known(mention):
            self.add(mention)
            self._refuse_unclear(reference, mention)
        shown = value if value and value.counters() and not mention.inner else mention.term
        self.shown[reference.start] = [shown], mention.powers
        for power in mention.powers:
            self._power(power)

    def _read_glued(self, word: tree.Reference) -> bool:
        """`βx` and `Ax_{t-1}` are products, if each letter is known."""
        known, start = self._lookup.known, word.start
        are_known = all(known.random.has_stem(c) or known.fixed.has_stem(c) for c in word.name)
        if not are_known or not 1 < len(word.name) == word.name_end - start:
            return False
        letters = [tree.Reference(c, n, n + 1, n + 1) for n, c in enumerate(word.name, start)]
        letters[-1] = letters[-1]._replace(scripts=word.scripts, end=word.end)
        self.read(letters)
        pieces = [piece for letter in letters for piece in (" ", *pieces_of([letter], self.shown))]
        self.shown[start] = pieces[1:], ()
        return True

    def _power(self, power: tree.Script) -> None:
        match power.items:
            case (tree.Reference("T", scripts=()) as letter,):
                mention = self.scope.mention(letter)
                if not self._is_known(mention) and not self.scope.value(mention):
                    self.scope.names.add("function", "T", mention.span)  # a transpose
                    return
        self.read(power.items)

    def _refuse_unclear(self, reference: tree.Reference, mention: Mention) -> None:
        """`x_t-1` and `x^t` have one reading by the rules, and were very likely meant otherwise."""
        if mention.term.stem not in self._lookup.known.random.indexed:
            return
        if reference.scripts and reference.scripts[-1].runs_on and mention.term.counters():
            raise messages.RUNS_ON.at(mention.span)
        exponents = [item for power in mention.powers for item in power.items]
        if not mention.term.positions and self._are_indices(exponents):
            raise messages.SUPERSCRIPT.at(mention.span)

    def _are_indices(self, items: Iterable[tree.Item]) -> bool:
        names = [item.name for item in tree.walk(*items) if isinstance(item, tree.Reference)]
        is_number = (self.scope.counter(name) or self.scope.is_size(name) for name in names)
        return any(map(self.scope.counter, names)) and all(is_number)

    def _run(self, run: tree.Run) -> None:
        """An ellipsis between numbers names nothing; one between variables is a slice."""
        if not any(isinstance(item, tree.Reference) for item in tree.walk(run)):
            return
        found = mentions(self.scope, [run])
        for mention in found:
            self.add(mention)
        self.shown[run.start] = listing(found), ()

    def function(self, name: tree.Reference, arguments: tree.Arguments) -> None:
        """A name before a bracket is a variable if there is one, and otherwise a function."""
        if name.name in PARENT_FUNCTIONS:
            raise messages.PARENT_SCHEMA.at(tree.span_of(name))
        known = self._lookup.known
        has_value = self.scope.counter(name.name) or self.scope.is_size(name.name)
        stems = _joined_words(name)
        if has_value or any(known.random.has_stem(s) or known.fixed.has_stem(s) for s in stems):
            mention = self.scope.mention(name)
            if has_value or self._is_known(mention) or name.name in known.random.single:
                is_whole = name.name in known.random.indexed and not name.scripts
                if is_whole and self._are_indices(arguments.items):
                    raise messages.GLUED_INDEX.at(mention.span)
                self._name(name)
                return
        if name.name not in FUNCTIONS and not is_distribution(name.name):
            if self._read_glued(name):
                return
            if could_be_slip(name.name, known.random):
                self.undefined.append(Undefined(name.name, tree.span_of(name), {}, True))
        self.label(name)

    def label(self, function: tree.Reference) -> None:
        """A function's name. Its scripts are free text, but a variable in them is an argument."""
        self.scope.names.add("function", function.name, Span(function.start, function.name_end))
        for script in function.scripts:
            if script.sign == "[":  # `exp[a + b]`
                self.read(script.items)
            else:
                self.labels(script.items)
        words = [s.items[0] for s in function.scripts if s.sign == "_" and s.is_bare]
        for start, first in enumerate(words[:-1]):  # `p_z_1` and `f_blood_type`
            if isinstance(first, tree.Reference) and start < _LONGEST_GLUED:
                later = tuple(s for s in function.scripts if s.sign == "_" and s.start >= first.end)
                self._label(first._replace(scripts=later, end=later[-1].end))

    def labels(self, items: Iterable[tree.Item]) -> None:
        for item in items:
            if not isinstance(item, tree.Reference):
                self.labels(tree.children(item))
            elif not self._label(item):
                self._letters_of_label(item)
                self.labels(tree.children(item))

    def _label(self, reference: tree.Reference) -> bool:
        """Whether a name in a label is an index, a size, an input or a variable."""
        known, stems = self._lookup.known, _joined_words(reference)
        has_value = self.scope.counter(reference.name) or self.scope.is_size(reference.name)
        if not has_value and not any(
            known.random.has_stem(s) or known.fixed.has_stem(s) for s in stems
        ):
            return False
        mention = self.scope.mention(reference)
        held = {term.stem for term in (*self._heads, *(a.term for a in self.arguments))}
        if not mention.term.positions and mention.term.stem in held:  # `p_z(z_i)`
            self._lookup.record(
                mention, "variable" if known.random.has_stem(mention.term.stem) else "input"
            )
        elif mention.term in self._heads:
            self._lookup.record(mention, "variable")
        elif has_value or self._is_known(mention):
            self._name(reference)
        else:
            return False
        return True

    def _letters_of_label(self, word: tree.Reference) -> None:
        """`ψ_{ij}` has two indices, and `p_{zw}` names two variables."""
        known, scope = self._lookup.known, self.scope
        scope.names.add("label", word.name, Span(word.start, word.name_end))
        is_typed_so = len(word.name) == word.name_end - word.start <= _LONGEST_GLUED
        if is_typed_so and all(scope.counter(c) or known.random.has_stem(c) for c in word.name):
            for start, letter in enumerate(word.name, word.start):
                self._label(tree.Reference(letter, start, start + 1, start + 1))


def _joined_words(reference: tree.Reference) -> list[str]:
    """`a`, `a_b` and `a_b_c`, for `a_b_c`: the stems that it could have."""
    stems = [reference.name]
    for script in reference.scripts:
        words = [item.name for item in script.items if isinstance(item, tree.Reference)]
        if script.sign == "'":
            stems.append(stems[-1] + "'")
        for word in words if script.sign == "_" else ():
            stems.append(f"{stems[-1]}_{word}")
    return stems


def listing(found: Iterable[Mention]) -> list[Piece]:
    pieces: list[Piece] = [piece for mention in found for piece in (", ", mention.term)]
    return pieces[1:]
