"""What every answer about a model must also say."""

from pgmdsl.analysis.analyzer import Analyzer
from pgmdsl.messages.wording import some

MOST_NAMES = 8


def conditions(analyzer: Analyzer) -> list[str]:
    """The inputs that every result holds given, and whether results come before an observation."""
    found = []
    if analyzer.inputs:
        inputs = some(
            map(analyzer.notation.name, analyzer.inputs), MOST_NAMES, len(analyzer.inputs)
        )
        found.append(f"Every result holds given the inputs: {inputs}.")
    if analyzer.model.is_posterior:
        found.append("Results describe the joint distribution, before what `∝` observes is given.")
    return found


def names_shown(most: int | None) -> int | None:
    """How many names a line shows: all of them when lists are not cut either."""
    return None if most is None else MOST_NAMES
