"""Turns written factors into columns: first the variables that they define, then the rest."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from operator import eq
from typing import NamedTuple

from pgmdsl.diagnostics import Fault, Span
from pgmdsl.graph.graph import Scope
from pgmdsl.model.calls import Use
from pgmdsl.model.doubts import is_variable_misspelt, letters_of
from pgmdsl.model.factors import Column, Factor, Written, instance_of
from pgmdsl.model.findings import Repeated, Undefined
from pgmdsl.model.loops import Budget, measure
from pgmdsl.model.resolver import Cells, Missing, Resolver, is_open, written_name
from pgmdsl.model.scope import unbound
from pgmdsl.model.terms import Index, Mention, Stretch, Term


class Argument(NamedTuple):
    term: Term
    span: Span
    cells: Cells
    is_listed: bool


class Unrolling:
    """One written factor on its way to a `Factor`."""

    def __init__(self, use: Use, resolver: Resolver) -> None:
        self.use, self._resolver = use, resolver
        self.instances = 0
        self.arguments: list[Argument] = []  # inputs too
        self.repeated: list[Repeated] = []
        self.undefined: list[Undefined] = []
        self._defined: dict[int, Cells] = {}

    def measure(self) -> None:
        terms = [term for term, _ in self.use.heads + self.use.listed + self.use.computed]
        self.instances = measure(self.use.counters, terms, self.use.span, self._resolver.budget)

    def define_heads(self) -> None:
        for term, span in self.use.heads:
            if is_open(term):
                for selector in term.selectors()[:1]:
                    raise unbound(written_name(selector), span)
                help = "give both ends of the slice, as in `x_{1:T}`"
                raise Fault("syntax", "a head must say which variables it defines", span, help)
        _charge_joint_heads(self.use, self._resolver.budget)
        self._define(range(len(self.use.heads)))

    def define_arguments(self, families: set[str]) -> None:
        """A potential defines each argument that does not mean something else already."""
        resolver = self._resolver

        def is_new(term: Term) -> bool:
            if is_open(term) or resolver.is_input(term):
                return False
            if term.shape in resolver.variables.members or term.shape in resolver.inputs.members:
                return term.shape not in resolver.inputs.members
            picked = resolver.with_selectors(term)
            base = written_name(picked)
            selects = picked.selectors() and (base in families or resolver.inputs.family(base))
            return not selects and term.shape not in families

        if not self._defined:
            self._define([n for n, (term, _) in enumerate(self.use.heads) if is_new(term)])

    def _define(self, places: Sequence[int]) -> None:
        mentions = [self.use.heads[place] for place in places]
        cells = self._resolver.define(self._resolver.variables, mentions, self.use.counters)
        self._defined = dict(zip(places, cells))

    def finish(self) -> Factor | None:
        """None when no variable is left in it, or its loop never runs."""
        use = self.use
        if not self.instances:
            self._resolver.used_inputs.update(term.stem for term, _ in use.mentions())
            return None
        self._gather()
        self._check_label()
        heads = len(use.heads) if use.is_conditional else 0
        kept, inputs = _without_inputs(self.arguments, bool(self._resolver.inputs))
        if not kept:
            return None
        has_overlaps = self._drop_overlaps(kept, 0, heads) | self._drop_overlaps(
            kept, heads, len(kept)
        )
        is_ragged = any(argument.cells.is_ragged for argument in kept)
        columns: list[Column] = [a.cells.ragged() if is_ragged else a.cells.column for a in kept]
        spans, terms = [a.span for a in kept], [a.term for a in kept]
        site = Written(use.span, spans, use.counters, terms, use.pieces, has_overlaps)
        return Factor(use.function, heads, columns, site, is_ragged, inputs)

    def _gather(self) -> None:
        use, resolver = self.use, self._resolver
        wanted: list[tuple[Mention, Cells | None, bool]] = []
        for place, mention in enumerate(use.heads + use.listed):
            if place in self._defined:
                wanted.append((mention, self._defined[place], True))
                continue
            terms = self._meaning(mention)
            wanted += ((Mention(term, mention.span), None, len(terms) == 1) for term in terms)
        known = [mention for mention in use.optional if self._is_known(mention.term)]
        for term, span in use.called:
            is_unknown = not term.positions and not self._is_known(term)
            if is_unknown and is_variable_misspelt(written_name(term), resolver):
                self._note_missing(Missing(written_name(term), span))
        for mention in use.computed + known:
            wanted += ((Mention(t, mention.span), None, False) for t in self._meaning(mention))
        first_parent = len(use.heads) if use.is_conditional else 0
        seen = {mention.term for mention, _, is_listed in wanted[first_parent:] if is_listed}
        after_bar = {span for _, span in use.mentions()[len(use.heads) :]}
        for mention, cells, is_listed in wanted:
            if is_listed or mention.term not in seen:
                if not is_listed:
                    seen.add(mention.term)
                try:
                    cells = cells or resolver.cells(mention, use.counters)
                except Missing as missing:
                    self._note_missing(missing)
                    continue
                self.arguments.append(Argument(*mention, cells, is_listed))
                is_condition = mention.span in after_bar and not use.is_conditional
                if is_condition and max(cells.members(), default=-1) >= 0:
                    message = "in a potential, only inputs may follow a bar or a semicolon"
                    help = "list a random variable with the others, or write a conditional `P(…)`"
                    raise Fault("syntax", message, mention.span, help)

    def _meaning(self, mention: Mention) -> list[Term]:
        try:
            return self._resolver.meaning(mention)
        except Missing as missing:
            self._note_missing(missing)
            return []

    def _note_missing(self, missing: Missing) -> None:
        self.undefined.append(Undefined(missing.name, missing.span, missing.instance, True))

    def _is_known(self, term: Term) -> bool:
        resolver = self._resolver
        picked = resolver.with_selectors(term)
        return resolver.knows(term) or (
            bool(picked.selectors())
            and resolver.knows(Term(tuple(written_name(picked).split("_"))))
        )

    def _check_label(self) -> None:
        terms = {argument.term for argument in self.arguments}
        whole = {term.stem for term in terms if is_open(term) or not term.positions}
        labels = list(self.use.labels)
        for term, span in self.use.labels:
            if not self._resolver.knows(term):
                letters = letters_of(written_name(term), self._resolver)
                labels += (Mention(Term((letter,)), span) for letter in letters)
        for term, span in labels:
            if self._resolver.is_input(term):
                self._resolver.used_inputs.add(term.stem)
            elif self._resolver.knows(term) and term not in terms and term.stem not in whole:
                is_family = term.shape not in self._resolver.variables.members
                if not (is_family and any(other.stem == term.stem for other in terms)):
                    name = written_name(term)
                    message = f"this label names the variable {name}, and so would hide an edge"
                    raise Fault("syntax", message, span, f"name {name} among the arguments too")

    def _drop_overlaps(self, arguments: list[Argument], start: int, end: int) -> bool:
        """Keep each variable once in an instance, and note those that were listed twice."""
        by_stem: dict[str, list[int]] = {}
        for place in range(start, end):
            by_stem.setdefault(arguments[place].term.stem, []).append(place)
        clashing = [p for p in by_stem.values() if _overlap([arguments[n].cells for n in p])]
        for places in clashing:
            columns: list[list[Scope]] = [[] for _ in places]
            for row, cells in enumerate(zip(*(arguments[n].cells.ragged() for n in places))):
                first: dict[int, Argument] = {}
                for place, column, cell in zip(places, columns, cells):
                    column.append(tuple(v for v in cell if v < 0 or v not in first))
                    for variable in cell:
                        self._note_repeat(variable, row, first, arguments[place])
            for place, column in zip(places, columns):
                arguments[place] = arguments[place]._replace(cells=Cells(column, True))
        return bool(clashing)

    def _note_repeat(
        self, variable: int, row: int, first: dict[int, Argument], argument: Argument
    ) -> None:
        earlier = first.setdefault(variable, argument)
        if (
            earlier is not argument
            and earlier.is_listed
            and argument.is_listed
            and not self.repeated
        ):
            instance = instance_of(self.use.counters, row, self.use.span)
            name = self._resolver.variables.name(variable)
            self.repeated.append(Repeated(name, earlier.span, argument.span, instance))


def _overlap(columns: Sequence[Cells]) -> bool:
    if len(columns) < 2:
        return False
    if len(columns) < 5 and not any(cells.is_ragged for cells in columns):
        return any(any(map(eq, a.column, b.column)) for a, b in combinations(columns, 2))
    rows = zip(*(cells.ragged() for cells in columns))
    return any(len(set().union(*row)) < sum(map(len, row)) for row in rows)


def _without_inputs(
    arguments: Iterable[Argument], has_inputs: bool
) -> tuple[list[Argument], list[Sequence[Scope]]]:
    kept, inputs = [], []
    for argument in arguments:
        cells = argument.cells
        if not has_inputs or min(cells.members(), default=0) >= 0:
            kept.append(argument)
        elif max(cells.members()) < 0:
            inputs.append(cells.ragged())
        else:
            inputs.append([tuple(v for v in cell if v < 0) for cell in cells.ragged()])
            random = [tuple(v for v in cell if v >= 0) for cell in cells.ragged()]
            kept.append(argument._replace(cells=Cells(random, True)))
    return kept, inputs


def _charge_joint_heads(use: Use, budget: Budget) -> None:
    """Each head is a parent of the heads after it, which the written arguments do not show."""
    if len(use.heads) > 1 or any(isinstance(p, Stretch) for p in use.heads[0].term.parts):
        own = Budget()
        start = own.left
        instances = measure(use.counters, [term for term, _ in use.heads], use.span, own)
        each = (start - own.left) // max(instances, 1)
        budget.spend(instances * (each * (each - 1) // 2 + each * len(use.listed)), use.span)


def refuse_large_families(unrollings: Sequence[Unrolling]) -> None:
    """A whole family as an argument is only as large as its family: foresee that from its loops."""
    sizes: dict[str, int] = {}
    single = set()
    for unrolling in unrollings:
        use = unrolling.use
        for term, _ in use.heads:
            known = sizes.get(term.stem, 0)
            shifted = [
                p.shifted_counter() if isinstance(p, Index) else None for p in term.positions
            ]
            if not term.positions:
                single.update([term.stem] * use.is_conditional)
            elif use.is_conditional:
                sizes[term.stem] = known + unrolling.instances
            elif all(shifted) and term.counters() == set(use.counters):  # no two instances alike
                sizes[term.stem] = max(known, unrolling.instances)
    budget = Budget()
    for unrolling in unrollings:
        use, instances = unrolling.use, unrolling.instances
        for term in {term for term, _ in use.mentions()[len(use.heads) * use.is_conditional :]}:
            positions = term.positions
            if term.stem not in sizes or (term.stem in single and not positions):
                continue
            if all(isinstance(p, Index) and p.selectors() for p in positions):
                budget.spend(instances * sizes[term.stem], use.span)
            elif is_open(term) and term.counters() and use.heads[0].term.shape == f"{term.stem}_%d":
                budget.spend(instances * (instances - 1) // 2, use.span)
