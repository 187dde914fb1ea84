"""The local statements, by family."""

from itertools import chain

from pgmdsl.analysis.blanket_cases import BlanketCase
from pgmdsl.analysis.families.report import Local, LocalStatements
from pgmdsl.ground.notation import Notation
from pgmdsl.present.cases import Describer, ranges_text
from pgmdsl.present.families import premises
from pgmdsl.present.independences import meaning
from pgmdsl.present.inputs import with_inputs
from pgmdsl.present.output.page import PageRow, PageTable, Section, cut


def section(notation: Notation, found: LocalStatements, most: int | None) -> Section:
    rows = [local_row(notation, each) for each in found.directed]
    rows += (_blanket_row(notation, case) for case in found.by_blanket)
    summary = meaning("local", found.kind, is_coupled=bool(found.by_blanket))
    table = PageTable(cut(rows, most, len(rows)))
    lines = premises.lines(notation, found.premises)
    return Section("Independences, kind local", summary, [*lines, table])


def local_row(notation: Notation, local: Local) -> PageRow:
    heads, parents = (", ".join(map(notation.term, terms)) for terms in local[:2])
    rest = f"other non-descendants | {parents}" if parents else "non-descendants"
    text = with_inputs(f"{heads} ⊥ {rest}", (term.stem for term in local[0]), notation)
    return text, ranges_text(notation, local.ranges)


def _blanket_row(notation: Notation, case: BlanketCase) -> PageRow:
    describer = Describer(notation, case, None)
    blanket = ", ".join(chain.from_iterable(describer.parts().values()))
    claim = f"{notation.term(case.term)} ⊥ all the rest"
    return f"{claim} | {blanket}" if blanket else claim, describer.ranges()
