"""Says so where an indexed model could not be described by family."""

from collections.abc import Iterable, Iterator

from pgmdsl.analysis.families.answers import Irregularity
from pgmdsl.ground.notation import Notation
from pgmdsl.present.output.page import Section
from pgmdsl.program.terms import Term


def reason(notation: Notation, found: Irregularity) -> str:
    if found.cause is None:
        return "its members follow no simple pattern"
    if isinstance(found.cause, Term):
        return f"the index of {notation.term(found.cause)} does not step by one"
    return f"{notation.index(found.cause)} is not an affine index"


def noted(
    sections: Iterable[Section], notation: Notation, found: Irregularity | None
) -> Iterator[Section]:
    for place, section in enumerate(sections):
        if found and not place:
            note = f"The model was unrolled, since {reason(notation, found)}."
            section = section._replace(blocks=[note, *section.blocks])
        yield section
