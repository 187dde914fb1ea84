"""Blankets, full conditionals and resampling blocks, by family."""

from collections.abc import Iterator, Sequence

from pgmdsl.analysis.blanket_cases import BlanketCase
from pgmdsl.analysis.families.blankets import FamilyBlankets
from pgmdsl.analysis.families.gibbs_blocks import FamilyBlock
from pgmdsl.ground.factorization import Factorization
from pgmdsl.ground.notation import Latex, Notation
from pgmdsl.messages.wording import counted, some
from pgmdsl.present import cases
from pgmdsl.present.blankets import MOST_CASES_IN_A_HOVER, resampling
from pgmdsl.present.cases import Describer
from pgmdsl.present.families import premises
from pgmdsl.present.output.page import Block, PageRow, PageTable, Section, remark

_MOST_NAMES = 60


def _shown(notation: Notation, found: Sequence[BlanketCase], most: int | None) -> list[Describer]:
    return [Describer(notation, case, most) for case in found[:most]]


def _left_out(found: Sequence[BlanketCase], most: int | None) -> list[PageRow]:
    left = len(found) - len(found[:most])
    return [remark(left, "cases" if left > 1 else "case")] if left else []


def summary_rows(
    notation: Notation, found: Sequence[BlanketCase], most: int | None
) -> list[PageRow]:
    return [*map(Describer.summary_row, _shown(notation, found, most)), *_left_out(found, most)]


def sections(notation: Notation, found: FamilyBlankets, most: int | None) -> Iterator[Section]:
    rows = cases.case_rows(_shown(notation, found.cases, most), found.is_chosen)
    table = PageTable(rows + _left_out(found.cases, most))
    yield Section(*cases.BLANKETS, [*premises.lines(notation, found.premises), "", table])
    if found.blocks is not None:
        yield resampling([_block(notation, b, found.is_chosen, most) for b in found.blocks], most)


def _block(notation: Notation, block: FamilyBlock, is_chosen: bool, most: int | None) -> str:
    terms = some(map(notation.term, block.terms), most and _MOST_NAMES)
    if not block.is_family:
        return terms
    which = "chosen " if is_chosen else "unobserved " if block.has_observed_kin else ""
    return f"every {which}{terms}{cases.remainders_text(block.remainders, block.shared)}"


def hover_blocks(notation: Notation, found: FamilyBlankets) -> list[Block]:
    shown = _shown(notation, found.cases, MOST_CASES_IN_A_HOVER)
    rows = list(cases.hover_rows(shown, is_one=found.blocks is None))
    if left := len(found.cases) - len(shown):
        rows += "", f"… and {counted(left, 'more case')}; `pgmdsl blanket` shows them"
    return [PageTable(rows), *premises.lines(notation, found.premises)]


def full_conditionals(model: Factorization, found: FamilyBlankets) -> list[str]:
    notation = Notation(model, is_abridged=False)
    lines = cases.full_conditional_lines(notation, found.cases)
    return [premises.with_conditions(notation, line, found.premises.validity) for line in lines]


def latex(model: Factorization, found: FamilyBlankets) -> list[str]:
    lines = cases.latex_lines(Latex(model, is_abridged=False), found.cases, found.is_chosen)
    sizes = premises.sizes_text(Notation(model), found.premises.validity).replace("≥", ">=")
    return [f"% {sizes}", *lines] if sizes else lines
