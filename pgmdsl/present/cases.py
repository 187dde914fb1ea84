"""Words the blanket and the full conditional of some members of a family."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from pgmdsl.analysis.blanket_cases import BlanketCase, FactorProduct, Portion
from pgmdsl.analysis.gibbs_blocks import Remainder
from pgmdsl.ground.notation import Notation
from pgmdsl.lifted.described import Condition, LoopRanges
from pgmdsl.messages.wording import counted, some
from pgmdsl.present.caveats import names_shown
from pgmdsl.present.output.page import PageRow

BLANKETS = "Markov blankets", "given its blanket, a variable is independent of all the rest"

_MOST_RANGES = 4
_MOST_TERMS = 60


def conditions_text(notation: Notation, found: Sequence[Condition]) -> str:
    index, sign = notation.index, notation.text
    return ", ".join(f"{index(left)} {sign(is_)} {index(right)}" for left, is_, right in found)


def ranges_text(notation: Notation, ranges: LoopRanges) -> str:
    """`t in 2..T`, and then any condition."""
    loops = notation.ranges(ranges.counters)
    if not ranges.conditions:
        return loops
    return f"{loops} {notation.words('if')} {conditions_text(notation, ranges.conditions)}"


def part_text(notation: Notation, part: Portion) -> str:
    text = notation.term(part.term)
    if part.includes_itself:
        text = f"other {text}"
    return f"({text} for {ranges_text(notation, part.ranges)})" if part.ranges.counters else text


def remainders_text(remainders: Sequence[Remainder], shared: str = "") -> str:
    """` with i+j even`, ` with the same m`, or nothing."""

    def text(letters: list[str], modulus: int, value: int) -> str:
        total = "+".join(letters)
        if modulus == 2:
            return f"{total} {'odd' if value else 'even'}"
        return f"{f'({total})' if letters[1:] else total} % {modulus} = {value}"

    tests = [text(*each) for each in remainders] + ([f"the same {shared}"] if shared else [])
    return f" with {' and '.join(tests)}" if tests else ""


class Describer:
    """Words one case. With a `most`, each list in it is cut short."""

    def __init__(self, notation: Notation, case: BlanketCase, most: int | None) -> None:
        self._notation, self.case, self._names = notation, case, names_shown(most)
        self._most = None if most is None else _MOST_TERMS

    def subject(self) -> str:
        """`q[t], t in 2..T-1`."""
        return ", ".join(filter(None, [self._notation.term(self.case.term), self.ranges()]))

    def ranges(self) -> str:
        found = self.case.ranges
        texts = [ranges_text(self._notation, r) for r in found[: self._most and _MOST_RANGES]]
        return "; ".join([*texts, "…"] if len(found) > len(texts) else texts)

    def parts(self) -> dict[str, list[str]]:
        """The blanket, by role. A term stands under the first role that it has."""
        found: dict[str, list[str]] = {}
        seen = set()
        for role, parts in self.case.blanket.items():
            for part in parts:
                if (text := part_text(self._notation, part)) not in seen:
                    seen.add(text)
                    found.setdefault(role, []).append(text)
        return found

    def _listed(self, terms: Iterable[str]) -> str:
        return some(terms, self._most) or "nothing"

    def full_conditional(self, alignment: str = "") -> str:
        notation, products = self._notation, self.case.products
        factors = list(map(self._factor, products[: self._most]))
        if len(factors) < len(products):
            factors.append(notation.words(f"… and {len(products) - len(factors):,} more"))
        head = notation.applied("P", [notation.term(self.case.term)], [notation.words("rest")])
        return f"{head} {alignment}{notation.text('∝')} {notation.gap.join(factors)}"

    def _factor(self, product: FactorProduct) -> str:
        notation, values = self._notation, product.values
        free, conditions = product.ranges
        if free and free[-1].low == free[-1].high and not conditions:
            values = {old: new.substitute({free[-1]: free[-1].low}) for old, new in values.items()}
            free = free[:-1]
        text = bare = notation.products(free) + notation.factor(product.factor, values)
        if conditions:
            text += f" {notation.words('if')} {conditions_text(notation, conditions)}"
        if product.may_repeat:
            text += f" {notation.words('if not counted already')}"
        is_followed = product is not self.case.products[-1]
        return f"[{text}]" if (free and is_followed) or text != bare else text

    def summary_row(self) -> PageRow:
        terms = chain.from_iterable(self.parts().values())
        return self.subject(), some(terms, self._names) or "nothing"

    def hover_rows(self) -> Iterator[PageRow]:
        parts = self.parts()
        yield from ((role, self._listed(terms)) for role, terms in parts.items())
        yield "blanket", self._listed(chain.from_iterable(parts.values()))
        if not self.case.is_observed:
            yield self.full_conditional()

    def rows(self, is_resampled: bool) -> list[PageRow]:
        parts, size = self.parts(), self.case.size
        right = [f"blanket  {self._listed(chain.from_iterable(parts.values()))}"]
        if parts and list(parts) != ["neighbours"]:
            right.append("; ".join(f"{role} {self._listed(each)}" for role, each in parts.items()))
        right.append(self.full_conditional() if is_resampled else "observed, so not resampled")
        left = [self.subject(), f"({counted(size, 'variable')})" if size and size > 1 else "", ""]
        return list(zip(left, right))


def case_rows(shown: Iterable[Describer], is_chosen: bool) -> list[PageRow]:
    """An observed variable has no use for a full conditional, unless it was asked about."""
    rows: list[PageRow] = []
    for describer in shown:
        rows += ["", *describer.rows(is_chosen or not describer.case.is_observed)]
    return rows[1:]


def hover_rows(shown: Sequence[Describer], is_one: bool) -> Iterator[PageRow]:
    for describer in shown:
        if describer is not shown[0]:
            yield ""
        if not is_one:
            yield describer.subject()
        yield from describer.hover_rows()


def full_conditional_lines(notation: Notation, cases: Iterable[BlanketCase]) -> Iterator[str]:
    for describer in (Describer(notation, case, None) for case in cases):
        yield ", for ".join(filter(None, [describer.full_conditional(), describer.ranges()]))


def latex_lines(notation: Notation, cases: Iterable[BlanketCase], is_chosen: bool) -> list[str]:
    lines = []
    for describer in (Describer(notation, case, None) for case in cases):
        if is_chosen or not describer.case.is_observed:
            equation, ranges = describer.full_conditional(alignment="&"), describer.ranges()
            lines.append(f"  {equation} && {ranges}" if ranges else f"  {equation}")
    return [r"\begin{align*}", " \\\\\n".join(lines), r"\end{align*}"]
