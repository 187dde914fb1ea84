"""What moralization will lose, by family."""

from collections.abc import Iterator

from pgmdsl.analysis.families.v_structures import FamilyMoralization
from pgmdsl.analysis.moralization import Census
from pgmdsl.ground.notation import Notation
from pgmdsl.present.families import premises, v_structures
from pgmdsl.present.moralization import MORAL_EDGES, NOTHING_LOST, headline
from pgmdsl.present.output.page import PageTable, Section


def sections(
    notation: Notation,
    found: FamilyMoralization,
    census: Census | None,
    most: int | None,
    everything: bool,
) -> Iterator[Section]:
    caveats = premises.lines(notation, found.premises)
    if not found.colliders.each:
        yield Section("Moralization", NOTHING_LOST, caveats)
        return
    yield headline(v_structures.added_text(found.colliders), census, everything, caveats)
    rows = v_structures.edge_rows(notation, found.colliders.each, most)
    yield Section(*MORAL_EDGES, [PageTable(rows)])
