"""What is summed over, and noise, are random even with no factor of their own."""

from collections import Counter
from collections.abc import Iterator

from pgmdsl.program.forms.outline import Outline
from pgmdsl.program.forms.written import Placed, WrittenFactor, names_in
from pgmdsl.program.program import Known
from pgmdsl.program.resolver.declarations import named_by
from pgmdsl.program.resolver.noise import added_terms, is_epsilon, looks_like_noise
from pgmdsl.syntax import tree


def unwritten_priors(outline: Outline, known: Known) -> Iterator[Placed[WrittenFactor]]:
    """Each is to be defined before the next is asked for."""
    summed = [each for each in outline.summed if not _is_known(each.part, known, takes_twin=True)]
    for name, statement, ranges in [*summed, *_noise(outline, known)]:
        if not _is_known(name, known):
            yield Placed(WrittenFactor("draw", tree.span_of(name), (name,)), statement, ranges)


def _noise(outline: Outline, known: Known) -> Iterator[Placed[tree.Reference]]:
    definitions = [each for each in outline.factors if each.part.form == "definition"]
    if not definitions:
        return
    declared = named_by(outline, "noise")
    defined = {name for each in definitions for name in names_in(each.part.heads)}
    uses = Counter(n.name for each in outline.factors for n in tree.references(*each.part.items))

    def is_written_noise(name: str) -> bool:
        """It stands in its own factor and in one more."""
        is_drawn = known.random.has_stem(name) and (is_epsilon(name) or name not in defined)
        return is_drawn and uses[name] == 2

    for written, statement, ranges in definitions:
        added = [term for term in added_terms(written) if term.name not in names_in(written.heads)]
        likely = [t for t in added if t.name in declared or looks_like_noise(t, written)]
        unknown = [term for term in likely if not _is_known(term, known)]
        chosen = [term for term in unknown if term.name in declared or is_epsilon(term.name)]
        if not chosen and not any(is_written_noise(term.name) for term in likely):
            chosen = unknown[-1:]
        yield from (Placed(term, statement, ranges) for term in chosen)


def _is_known(name: tree.Reference, known: Known, takes_twin: bool = False) -> bool:
    """Its twin is the same letter in the other case."""
    spellings = {name.name, name.name.swapcase()} if takes_twin else {name.name}
    labels = (item for script in name.scripts for item in script.items[:1])
    spellings |= {f"{name.name}_{each.name}" for each in labels if isinstance(each, tree.Reference)}
    return any(
        known.random.has_stem(each) or known.fixed.has_stem(each) or known.is_size(each)
        for each in spellings
    )
