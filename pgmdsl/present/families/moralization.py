"""What moralization will lose, by family."""

from pgmdsl.analysis.families.v_structures import FamilyMoralization
from pgmdsl.ground.notation import Notation
from pgmdsl.present.families import premises, v_structures
from pgmdsl.present.moralization import MORAL_EDGES, NOTHING_LOST, introduction
from pgmdsl.present.output.page import PageTable, Section


def sections(notation: Notation, found: FamilyMoralization, most: int | None) -> list[Section]:
    caveats = premises.lines(notation, found.premises)
    if not found.colliders.each:
        return [Section("Moralization", NOTHING_LOST, caveats)]
    added, lines = v_structures.added_text(found.colliders), introduction(everything=False)
    rows = PageTable(v_structures.edge_rows(notation, found.colliders.each, most))
    return [Section("Moralization", added, lines + caveats), Section(*MORAL_EDGES, [rows])]
