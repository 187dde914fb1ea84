"""Blankets and full conditionals, for each variable or each group of a family."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from pgmdsl.analysis.analyzer import Analyzer
from pgmdsl.analysis.blanket_patterns import Condition, Neighbour, Pattern, View, family_term
from pgmdsl.analysis.blankets import Blanket, blankets
from pgmdsl.analysis.gibbs_blocks import Block, blocks
from pgmdsl.analysis.member_groups import Group, groups
from pgmdsl.ground.factors import Factor
from pgmdsl.ground.notation import Latex, Notation, quote
from pgmdsl.messages.wording import counted, some
from pgmdsl.present.caveats import conditions, names_shown
from pgmdsl.present.output.json_stream import Items
from pgmdsl.present.output.page import Listing, Row, Section, Table, cut, remark

_ROLES = ("parents", "children", "neighbours", "co-parents")
_MOST_RANGES = 4
_MOST_TERMS = 60


class Describer:
    """Words one group. `most` bounds each list in it."""

    def __init__(
        self, notation: Notation, pattern: Pattern, most: int | None = _MOST_TERMS
    ) -> None:
        self._notation, self.pattern, self._most = notation, pattern, most

    def subject(self) -> str:
        """`q[t], t in 2..T-1`."""
        return ", ".join(filter(None, [self._notation.term(self.pattern.term), self.ranges()]))

    def ranges(self) -> str:
        most = self._most and _MOST_RANGES
        found = list(islice(self.pattern.ranges(), most and most + 1))
        texts = list(map(self._notation.ranges, found[:most]))
        return "; ".join(texts + ["…"] * (len(found) > len(texts)))

    def parts(self) -> dict[str, list[str]]:
        """The blanket, by role. A term stands under the first role that it has."""
        found: dict[str, list[str]] = {role: [] for role in _ROLES}
        seen = set()
        for neighbour in sorted(self.pattern.neighbours(), key=lambda n: _ROLES.index(n.role)):
            if (text := self._neighbour(neighbour)) not in seen:
                seen.add(text)
                found[neighbour.role].append(text)
        return {role: terms for role, terms in found.items() if terms}

    def listed(self, terms: Iterable[str]) -> str:
        return some(terms, self._most) or "nothing"

    def _neighbour(self, neighbour: Neighbour) -> str:
        text = "other " * neighbour.includes_itself + self._notation.term(neighbour.term)
        if not neighbour.free:
            return text
        loops = self._notation.ranges(neighbour.free)
        where = f" if {self._conditions(neighbour.conditions)}" if neighbour.conditions else ""
        return f"({text} for {loops}{where})"

    def _conditions(self, found: Sequence[Condition]) -> str:
        index, sign = self._notation.index, self._notation.text
        return ", ".join(
            f"{index(left)} {sign(relation)} {index(right)}" for left, relation, right in found
        )

    def full_conditional(self) -> str:
        notation, slots = self._notation, self.pattern.group.slots
        factors = [self._factor(view) for view in islice(self.pattern.views(), self._most)]
        if len(factors) < len(slots):
            factors.append(notation.words(f"… and {len(slots) - len(factors):,} more"))
        head = notation.applied("P", [notation.term(self.pattern.term)], [notation.words("rest")])
        return f"{head} {notation.text('∝')} {notation.gap.join(factors)}"

    def _factor(self, view: View) -> str:
        notation, factor = self._notation, view.slot.factor
        values, free = dict(view.values), []
        for counter in view.free:
            if counter.low == counter.high and not view.conditions and counter is view.free[-1]:
                values = {
                    old: new.substitute({counter: counter.low}) for old, new in values.items()
                }
            else:
                free.append(counter)
        text = bare = notation.products(free) + notation.factor(factor, values)
        if view.conditions:
            text += f" {notation.words('if')} {self._conditions(view.conditions)}"
        if self.pattern.may_repeat(view.slot):
            text += f" {notation.words('if not counted already')}"
        is_followed = view.slot is not self.pattern.group.slots[-1]
        return f"[{text}]" if (free and is_followed) or text != bare else text


def describers(
    notation: Notation, found: Iterable[Group], most: int | None, is_symbolic: bool = True
) -> Iterator[Describer]:
    for group in found:
        pattern = Pattern(notation.model, group, is_symbolic or len(group.members) > 1)
        yield Describer(notation, pattern, None if most is None else _MOST_TERMS)


def summary_rows(analyzer: Analyzer, most: int | None) -> Iterator[Row]:
    """One line for each group."""
    found = groups(analyzer.model)
    left = len(analyzer.model.variables)
    for describer in describers(analyzer.notation, islice(found, most), most):
        left -= len(describer.pattern.group.members)
        terms = chain.from_iterable(describer.parts().values())
        yield describer.subject(), some(terms, names_shown(most)) or "nothing"
    if left:
        yield remark(left)


def sections(
    analyzer: Analyzer, chosen: Sequence[int] | None, most: int | None
) -> Iterator[Section]:
    model = analyzer.model
    total = len(model.variables if chosen is None else chosen)
    rows: list[Row] = []
    left = total
    for describer in describers(
        analyzer.notation, islice(groups(model, chosen), most), most, chosen is None
    ):
        members = describer.pattern.group.members
        left -= len(members)
        rows += [""] * bool(rows)
        rows += _rows(describer, members[0] in model.observed and chosen is None)
    rows += [remark(left)] * bool(left)
    summary = "given its blanket, a variable is independent of all the rest"
    yield Section("Markov blankets", summary, [*conditions(analyzer), "", Table(rows)])
    if total > 1:
        found = islice(blocks(model, chosen), most and most + 1)
        lines = [_block(analyzer, block, chosen is not None, most) for block in found]
        if lines:
            summary = "on each line, no variable is in another's blanket"
            yield Section("Can be resampled together", summary, [Listing(cut(lines, most))])
        else:
            yield Section("Can be resampled together", "none; update them one at a time")


def _rows(describer: Describer, is_data: bool) -> list[Row]:
    parts, count = describer.parts(), len(describer.pattern.group.members)
    right = [f"blanket  {describer.listed(chain.from_iterable(parts.values()))}"]
    if parts and list(parts) != ["neighbours"]:
        right.append(
            "; ".join(f"{role} {describer.listed(terms)}" for role, terms in parts.items())
        )
    right.append("observed, so not resampled" if is_data else describer.full_conditional())
    left = [describer.subject(), f"({count:,} variables)" if count > 1 else "", ""]
    return list(zip(left, right))


def _block(analyzer: Analyzer, block: Block, is_chosen: bool, most: int | None) -> str:
    members, rule = block
    model, notation = analyzer.model, analyzer.notation
    if rule is None:
        return some(map(notation.variable, members), most and _MOST_TERMS, len(members))
    term, letters = family_term(model, members[0])
    tests = []
    for places in rule.sums:
        left = "+".join(letters[place] for place in places)
        rest = sum(model.variables.keys[members[0]][place] for place in places) % rule.modulus
        parity = f"{left} {'odd' if rest else 'even'}"
        tests.append(parity if rule.modulus == 2 else f"({left}) % {rule.modulus} = {rest}")
    family = model.variables.members[model.variables.family_of[members[0]]].values()
    which = "chosen " if is_chosen else "" if model.observed.isdisjoint(family) else "unobserved "
    where = f" with {' and '.join(tests)}" if tests else ""
    return f"every {which}{notation.term(term)}{where}   ({counted(len(members), 'variable')})"


def full_conditionals(analyzer: Analyzer, chosen: Sequence[int], in_latex: bool) -> Iterator[str]:
    if in_latex:
        yield from latex(analyzer, chosen)
        return
    notation = Notation(analyzer.model, is_abridged=False)
    for describer in describers(notation, groups(analyzer.model, chosen), None, len(chosen) > 1):
        yield ", for ".join(filter(None, [describer.full_conditional(), describer.ranges()]))


def latex(analyzer: Analyzer, chosen: Sequence[int] | None) -> Iterator[str]:
    model = analyzer.model
    found = (g for g in groups(model, chosen) if chosen or g.members[0] not in model.observed)
    lines = []
    for describer in describers(Latex(model, is_abridged=False), found, None, chosen is None):
        ranges = describer.ranges()
        equation = describer.full_conditional().replace(r" \propto", r" &\propto", 1)
        lines.append(f"  {equation} && {ranges}" if ranges else f"  {equation}")
    yield r"\begin{align*}"
    yield " \\\\\n".join(lines)
    yield r"\end{align*}"


def by_name(analyzer: Analyzer) -> Items:
    """Every variable's blanket, for JSON."""
    names, blanket = analyzer.model.variables.names, analyzer.graph.blanket
    found = ((name, [names[v] for v in sorted(blanket(n))]) for n, name in enumerate(names))
    return Items(found, are_pairs=True)


def data(analyzer: Analyzer, chosen: Sequence[int] | None) -> dict[str, Any]:
    model, names = analyzer.model, analyzer.names
    variables = range(len(model.variables)) if chosen is None else chosen

    def each() -> Iterator[tuple[str, Blanket]]:
        yield from zip(map(analyzer.name, variables), blankets(model, variables))

    def details(blanket: Blanket) -> dict[str, Any]:
        parts = {key: names(part) for key, part in zip(blanket._fields, blanket[:4])}
        return parts | {"full_conditional": [_bare(analyzer, *place) for place in blanket.factors]}

    return {
        "blankets": Items(((name, names(b.members())) for name, b in each()), are_pairs=True),
        "details": Items(((name, details(b)) for name, b in each()), are_pairs=True),
        "resample_together": Items(names(block.members) for block in blocks(model, chosen)),
        "inputs": analyzer.inputs,
    }


def _bare(analyzer: Analyzer, factor: Factor, row: int) -> str:
    """One instance, as a plain list of its variables."""
    scope = analyzer.names(factor.scope(row))
    heads = sum(len(factor.cell(column, row)) for column in range(factor.heads))
    function = "P" if factor.function == "~" else factor.function
    return analyzer.notation.applied(function, map(quote, scope[:heads]), map(quote, scope[heads:]))
