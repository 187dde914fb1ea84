"""Blankets and full conditionals, for each variable or each group of a family."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from pgmdsl.analysis.analyzer import Analyzer
from pgmdsl.analysis.blanket_patterns import Condition, Neighbour, Pattern, View
from pgmdsl.analysis.blankets import Blanket, Blankets
from pgmdsl.analysis.gibbs_blocks import GibbsBlock, Remainder
from pgmdsl.ground.factors import Factor
from pgmdsl.ground.notation import Latex, Notation, quote
from pgmdsl.messages.wording import counted, some
from pgmdsl.present.caveats import conditions, names_shown
from pgmdsl.present.output.json_stream import JsonList
from pgmdsl.present.output.page import Listing, PageRow, PageTable, Section, cut, remark

_ROLES = ("parents", "children", "neighbours", "co-parents")
_MOST_RANGES = 4
_MOST_TERMS = 60
_MOST_GROUPS_IN_A_HOVER = 4


class Describer:
    """Words one group. With a `most`, each list in it is cut short."""

    def __init__(self, notation: Notation, pattern: Pattern, most: int | None) -> None:
        self._notation, self.pattern = notation, pattern
        self._most = None if most is None else _MOST_TERMS
        self.size = len(pattern.group.members)

    def subject(self) -> str:
        """`q[t], t in 2..T-1`."""
        return ", ".join(filter(None, [self._notation.term(self.pattern.term), self.ranges()]))

    def ranges(self) -> str:
        most = self._most and _MOST_RANGES
        found = list(islice(self.pattern.ranges(), most and most + 1))
        texts = list(map(self._notation.ranges, found[:most]))
        return "; ".join([*texts, "…"] if len(found) > len(texts) else texts)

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
        text = self._notation.term(neighbour.term)
        if neighbour.includes_itself:
            text = f"other {text}"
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

    def full_conditional(self, alignment: str = "") -> str:
        notation, slots = self._notation, self.pattern.group.slots
        factors = [self._factor(view) for view in islice(self.pattern.views(), self._most)]
        if len(factors) < len(slots):
            factors.append(notation.words(f"… and {len(slots) - len(factors):,} more"))
        head = notation.applied("P", [notation.term(self.pattern.term)], [notation.words("rest")])
        return f"{head} {alignment}{notation.text('∝')} {notation.gap.join(factors)}"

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


def _describers(notation: Notation, found: Blankets, most: int | None) -> list[Describer]:
    return [Describer(notation, pattern, most) for pattern in islice(found.patterns(), most)]


def _count_left(found: Blankets, shown: list[Describer]) -> int:
    return len(found.variables) - sum(describer.size for describer in shown)


def summary_rows(analyzer: Analyzer, found: Blankets, most: int | None) -> Iterator[PageRow]:
    """For the report: one line for each group."""
    shown = _describers(analyzer.notation, found, most)
    for describer in shown:
        terms = chain.from_iterable(describer.parts().values())
        yield describer.subject(), some(terms, names_shown(most)) or "nothing"
    if left := _count_left(found, shown):
        yield remark(left)


def hover_rows(analyzer: Analyzer, found: Blankets) -> Iterator[PageRow]:
    shown = _describers(analyzer.notation, found, _MOST_GROUPS_IN_A_HOVER)
    for describer in shown:
        if describer is not shown[0]:
            yield ""
        if len(found.variables) > 1:
            yield describer.subject()
        parts = describer.parts()
        yield from ((role, describer.listed(terms)) for role, terms in parts.items())
        yield "blanket", describer.listed(chain.from_iterable(parts.values()))
        yield describer.full_conditional()
    if left := _count_left(found, shown):
        yield from ("", f"… and {left:,} more; `pgmdsl blanket` shows them")


def sections(analyzer: Analyzer, found: Blankets, most: int | None) -> Iterator[Section]:
    rows = _group_rows(analyzer, found, most)
    summary = "given its blanket, a variable is independent of all the rest"
    yield Section("Markov blankets", summary, [*conditions(analyzer), "", PageTable(rows)])
    if len(found.variables) > 1:
        blocks = islice(found.blocks(), most and most + 1)
        lines = [_block(analyzer.notation, b, found.chosen is not None, most) for b in blocks]
        if lines:
            summary = "on each line, no variable is in another's blanket"
            yield Section("Can be resampled together", summary, [Listing(cut(lines, most))])
        else:
            yield Section("Can be resampled together", "none; update them one at a time")


def _group_rows(analyzer: Analyzer, found: Blankets, most: int | None) -> list[PageRow]:
    shown = _describers(analyzer.notation, found, most)
    rows: list[PageRow] = []
    for describer in shown:
        if rows:
            rows.append("")
        rows += _rows(describer, found.is_resampled(describer.pattern))
    if left := _count_left(found, shown):
        rows.append(remark(left))
    return rows


def _rows(describer: Describer, is_resampled: bool) -> list[PageRow]:
    parts, count = describer.parts(), describer.size
    right = [f"blanket  {describer.listed(chain.from_iterable(parts.values()))}"]
    if parts and list(parts) != ["neighbours"]:
        right.append(
            "; ".join(f"{role} {describer.listed(terms)}" for role, terms in parts.items())
        )
    right.append(describer.full_conditional() if is_resampled else "observed, so not resampled")
    left = [describer.subject(), f"({count:,} variables)" if count > 1 else "", ""]
    return list(zip(left, right))


def _block(notation: Notation, block: GibbsBlock, is_chosen: bool, most: int | None) -> str:
    members, term, remainders, has_observed_kin = block
    if term is None:
        return some(map(notation.variable, members), most and _MOST_TERMS, len(members))
    which = "chosen " if is_chosen else "unobserved " if has_observed_kin else ""
    where = f" with {' and '.join(map(_remainder, remainders))}" if remainders else ""
    return f"every {which}{notation.term(term)}{where}   ({counted(len(members), 'variable')})"


def _remainder(remainder: Remainder) -> str:
    total = "+".join(remainder.letters)
    if remainder.modulus == 2:
        return f"{total} {'odd' if remainder.value else 'even'}"
    return f"({total}) % {remainder.modulus} = {remainder.value}"


def full_conditionals(analyzer: Analyzer, found: Blankets) -> Iterator[str]:
    for describer in _describers(Notation(analyzer.model, is_abridged=False), found, None):
        yield ", for ".join(filter(None, [describer.full_conditional(), describer.ranges()]))


def latex(analyzer: Analyzer, found: Blankets) -> list[str]:
    lines = []
    for describer in _describers(Latex(analyzer.model, is_abridged=False), found, None):
        if found.is_resampled(describer.pattern):
            equation, ranges = describer.full_conditional(alignment="&"), describer.ranges()
            lines.append(f"  {equation} && {ranges}" if ranges else f"  {equation}")
    return [r"\begin{align*}", " \\\\\n".join(lines), r"\end{align*}"]


def data(analyzer: Analyzer, found: Blankets) -> dict[str, Any]:
    names = analyzer.names

    def by_name(values: Iterable[object]) -> JsonList:
        return JsonList(zip(map(analyzer.name, found.variables), values), are_pairs=True)

    def details(blanket: Blanket) -> dict[str, Any]:
        parts = {key: names(part) for key, part in zip(blanket._fields, blanket[:4])}
        return parts | {"full_conditional": [_bare(analyzer, *place) for place in blanket.factors]}

    return {
        "blankets": by_name(names(blanket.members()) for blanket in found.each()),
        "details": by_name(map(details, found.each())),
        "resample_together": JsonList(names(block.members) for block in found.blocks()),
        "inputs": analyzer.inputs,
    }


def _bare(analyzer: Analyzer, factor: Factor, row: int) -> str:
    """One instance, as a plain list of its variables."""
    scope = analyzer.names(factor.scope(row))
    heads = sum(len(factor.cell(column, row)) for column in range(factor.heads))
    function = "P" if factor.function == "~" else factor.function
    return analyzer.notation.applied(function, map(quote, scope[:heads]), map(quote, scope[heads:]))
