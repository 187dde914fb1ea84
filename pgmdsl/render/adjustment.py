"""What to control for."""

from collections.abc import Iterator
from typing import Any

from pgmdsl.analysis.adjustment import Adjustment, Proposal
from pgmdsl.analysis.analyzer import Analyzer
from pgmdsl.analysis.statements import Names
from pgmdsl.render.layout import Listing, Section, cut
from pgmdsl.render.query import path_data
from pgmdsl.render.remarks import conditions
from pgmdsl.render.streaming import Items


class _Wording:
    def __init__(self, analyzer: Analyzer) -> None:
        self.say = analyzer.notation.name

    def names(self, names: Names) -> str:
        return ", ".join(map(self.say, names))

    def set(self, names: Names) -> str:
        return f"{{{self.names(names)}}}" if names else "nothing"


def sections(
    analyzer: Analyzer, found: Adjustment, proposal: Proposal | None, most: int | None
) -> Iterator[Section]:
    words = _Wording(analyzer)
    effect = f"{words.names(found.exposure)} on {words.names(found.outcome)}"
    lines = conditions(analyzer)
    if not found.has_causal_path:
        lines.append(
            f"No {'arrow' if found.direct else 'causal path'} leads there, so this effect is zero."
        )
    yield Section(
        f"{'Direct' if found.direct else 'Total'} effect of {effect}",
        "reading the arrows as causes",
        lines,
    )
    if proposal is not None:
        yield _proposal(words, proposal)
    if not found:
        yield from _alternatives(words, found, most)
        return
    if next(found.sets()):
        sets = Listing(cut(map(words.set, found.sets()), most))
        yield Section("Control for", "any one of these minimal sets", [sets])
    else:
        yield Section("Control for nothing", "no biasing path is open")
    if found.optimal is not None:
        yield Section(
            "Statistically optimal",
            f"{words.set(found.optimal)}, the valid set with the least variance",
        )


def _proposal(words: _Wording, proposal: Proposal) -> Section:
    if proposal:
        return Section(
            "Valid", f"controlling for {words.set(proposal.given)} closes every biasing path"
        )
    lines = []
    if proposal.forbidden:
        lines.append(f"on a causal path, or downstream of one: {words.names(proposal.forbidden)}")
    if proposal.latent:
        lines.append(f"latent, and so not measured: {words.names(proposal.latent)}")
    if path := proposal.biasing_path:
        verb = "opens" if proposal.is_opened else "leaves open"
        lines.append(f"it {verb} the biasing path {path.text(words.say)}")
        lines += (step.text(words.say) for step in path.steps if step.role == "collider")
    return Section("Not valid", f"controlling for {words.set(proposal.given)}", lines)


def _alternatives(words: _Wording, found: Adjustment, most: int | None) -> Iterator[Section]:
    path = found.unblockable_path()
    lines = (
        [f"controlling for all that could help leaves open {path.text(words.say)}"] if path else []
    )
    yield Section("No set will do", "adjustment cannot remove the bias", lines)
    if found.instruments:
        texts = (
            words.say(variable) + (f", given {words.set(given)}" if given else "")
            for variable, given in found.instruments
        )
        summary = "each identifies the effect under a further assumption, such as linearity"
        yield Section("Instruments", summary, [Listing(cut(texts, most, len(found.instruments)))])
    if found.front_door:
        yield Section("Front-door set", f"{words.set(found.front_door)} identifies the effect")


def data(analyzer: Analyzer, found: Adjustment, proposal: Proposal | None) -> dict[str, Any]:
    answer: dict[str, Any] = {
        "exposure": found.exposure,
        "outcome": found.outcome,
        "effect": "direct" if found.direct else "total",
        "possible": found.is_possible,
        "sets": Items(found.sets()),
        "optimal": found.optimal,
        "instruments": [] if found else [instrument._asdict() for instrument in found.instruments],
        "front_door": None if found else found.front_door,
        "inputs": analyzer.inputs,
    }
    if proposal is not None:
        answer |= {"given": proposal.given, "valid": bool(proposal)}
        answer |= {"forbidden": proposal.forbidden, "latent": proposal.latent}
        answer |= path_data(proposal.biasing_path) if proposal.biasing_path else {}
    return answer
