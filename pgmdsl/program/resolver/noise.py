"""In `y_i = α + β x_i + ε_i`, the added term is noise, and `y_i` is the random variable."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from pgmdsl.program.families import Family
from pgmdsl.program.forms.written import WrittenFactor, indices_of, text_of, variables_in
from pgmdsl.program.program import DEFINITION, Argument, Assumption, SymbolicFactor
from pgmdsl.program.resolver.definitions import heads_of
from pgmdsl.program.terms import Term
from pgmdsl.program.vocabulary import EPSILONS, is_univariate
from pgmdsl.program.widening import parents_behind, with_parents
from pgmdsl.syntax import tree

_NOISE_LETTERS = frozenset("δηξνωenvwu")


class Resolved(NamedTuple):
    factor: SymbolicFactor
    written: WrittenFactor
    statement: tree.Statement

    @property
    def is_unwritten(self) -> bool:
        return self.written.form == "draw" and not self.written.formula


def is_epsilon(name: str) -> bool:
    return name.partition("_")[0].partition("^")[0] in EPSILONS


def added_terms(definition: WrittenFactor) -> list[tree.Reference]:
    """The names that are added as they are; and ε wherever it stands."""
    sums = (item for item in definition.formula if isinstance(item, tree.Sum))
    added = [each for item in sums for each in item.operands if isinstance(each, tree.Reference)]
    inside = (name for name in tree.references(*definition.formula) if is_epsilon(name.name))
    return [*added, *(name for name in inside if name not in added)]


def looks_like_noise(term: tree.Reference, definition: WrittenFactor) -> bool:
    """It is called ε, bears the head's indices, or has the head as its subscript."""
    heads, own = variables_in(definition.heads), text_of(*indices_of(term))
    is_indexed_alike = any(own == text_of(*indices_of(head)) for head in heads) and bool(own)
    is_named_for_it = term.name in _NOISE_LETTERS and any(own == head.name for head in heads)
    return is_epsilon(term.name) or is_indexed_alike or is_named_for_it


class Folding:
    """`declared` are named by `noise`; `named` have a role or stand in an assertion."""

    def __init__(
        self, resolved: Sequence[Resolved], declared: Set[str], named: Set[str], observed: Set[str]
    ) -> None:
        self._resolved, self._declared, self._named = resolved, declared, named
        self._observed = observed
        arguments = (a for each in resolved for a in each.factor.arguments if not a.is_fixed)
        self._uses = Counter(a.term.family for a in arguments if not a.defines)
        self._sources: dict[Family, list[Resolved]] = {}
        for each in resolved:
            for family in heads_of(each.factor):
                self._sources.setdefault(family, []).append(each)
        self.assumptions: list[Assumption] = []
        self._has_bare_epsilon = any(
            is_epsilon(name.name) and not name.scripts
            for factor, written, _ in resolved
            if factor.function == DEFINITION and factor.counters
            for name in added_terms(written)
        )

    def factors(self) -> list[SymbolicFactor]:
        result = {id(each): each.factor for each in self._resolved}
        for each in self._resolved:
            factor = each.factor
            noise = self._noise(each) if factor.function == DEFINITION else []
            if not noise:
                continue
            parents = [a for a in factor.arguments[factor.heads :] if a not in noise]
            for argument in noise:
                (source,) = self._sources[argument.term.family]
                parents += parents_behind(argument, source.factor)
                result.pop(id(source), None)
                if argument.term.stem not in self._declared:
                    head = factor.arguments[0].term.stem
                    self.assumptions.append(
                        Assumption("noise", argument.term.stem, argument.span, head)
                    )
            result[id(each)] = with_parents(factor._replace(function="~", pieces=()), parents)
        return list(result.values())

    def _noise(self, definition: Resolved) -> list[Argument]:
        candidates = list(self._candidates(definition))
        sure = [a for a in candidates if a.term.stem in self._declared or is_epsilon(a.term.stem)]
        unwritten = [a for a in candidates if self._sources[a.term.family][0].is_unwritten]
        if sure or unwritten:
            return sure or unwritten
        head = definition.factor.arguments[0].term
        is_last = head.stem in self._observed or not self._uses[head.family]
        recurs = bool(head.counters()) and self._recurs(definition)
        return candidates if len(candidates) == 1 and (is_last or recurs) else []

    def _recurs(self, definition: Resolved) -> bool:
        """Whether it depends on an earlier member of its own family, through any others."""
        own, pending = heads_of(definition.factor), [definition]
        seen: set[Family] = set()
        for each in pending:
            for family in {a.term.family for a in each.factor.arguments if not a.defines} - seen:
                seen.add(family)
                pending += self._sources.get(family, ())
        return not seen.isdisjoint(own)

    def _candidates(self, definition: Resolved) -> Iterator[Argument]:
        """The added variables that nothing else uses."""
        factor = definition.factor
        added = {name.start: name for name in added_terms(definition.written)}
        for argument in factor.arguments[factor.heads :]:
            term, sources = argument.term, self._sources.get(argument.term.family, ())
            typed = added.get(argument.span.start)
            if not typed or argument.is_fixed or term.stem in self._named:
                continue
            if len(sources) != 1 or self._uses[term.family] != 1:
                continue
            is_drawn_alone = (
                sources[0].factor.heads == 1 and sources[0].written.form != "definition"
            )
            if is_drawn_alone and self._is_own(term, typed, factor, sources[0].written):
                yield argument

    def _is_own(
        self, term: Term, typed: tree.Reference, user: SymbolicFactor, source: WrittenFactor
    ) -> bool:
        """Whether each instance of a definition has a draw of its own."""
        if term.counters() == user.arguments[0].term.counters() and not term.is_slice:
            return True
        is_called_noise = is_epsilon(term.stem) or term.stem in self._declared
        if indices_of(typed):  # the parts of a vector may be dependent
            is_scalar = any(map(is_univariate, source.formula[:1]))
            return is_called_noise and is_scalar and not term.positions
        return is_called_noise or (self._has_bare_epsilon and term.stem in _NOISE_LETTERS)
