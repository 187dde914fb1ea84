"""Listings of independences."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from pgmdsl.analysis import independences as listings
from pgmdsl.analysis.analyzer import Analyzer
from pgmdsl.analysis.statements import Independence
from pgmdsl.graph.separation.d_separation import pair_separator
from pgmdsl.graph.separation.independences import separable_pairs
from pgmdsl.messages.wording import counted, some
from pgmdsl.present.caveats import conditions
from pgmdsl.present.output.json_stream import Items
from pgmdsl.present.output.page import Block, Listing, Section, cut, remark

_MARKOV_PROPERTIES = {
    "pairwise": "pairwise Markov property",
    "local": "local Markov property",
    "minimal": "global Markov property",
    "every-minimal": "global Markov property",
    "all": "global Markov property",
}
# Past this size a joined statement, which takes a pass over the graph, gives way to single pairs.
_MOST_VARIABLES_JOINED = 20_000
_MOST_NAMES = 12


def minimal_lines(
    analyzer: Analyzer, most: int | None, testable: bool = False, names: int = _MOST_NAMES
) -> Iterator[str]:
    """Pairs that share a side and a separator are joined, as graph separation allows."""
    graph = analyzer.graph
    found = listings.joined(analyzer, testable)
    if most is not None and graph.size > _MOST_VARIABLES_JOINED and not testable:
        pairs = separable_pairs(graph)
        found = (analyzer.statement([a], [b], pair_separator(graph, a, b)) for a, b in pairs)
    shown = 0
    for statement in islice(found, most):
        shown += len(statement.y)
        yield statement.text(analyzer.notation.name, None if most is None else names)
    if most is not None and next(found, None):
        left = None if testable else listings.count_separable(analyzer) - shown
        yield remark(left, "pairs")


def sections(analyzer: Analyzer, kind: str, testable: bool, most: int | None) -> Iterator[Section]:
    model, meaning = analyzer.model, listings.KINDS[kind]
    selected = analyzer.role("selected")
    is_coupled = testable and any(model.parents[v] for v in model.roles["selected"])
    if kind == "local" and (model.potentials or is_coupled):
        meaning = "each variable from all the rest, given its blanket"
    if model.kind == "undirected":
        meaning += f" (the {_MARKOV_PROPERTIES[kind]})"
    blocks: list[Block] = [*conditions(analyzer)]
    if testable:
        blocks.append("Only statements that data can test: none names a latent variable.")
    if selected:
        names = some(map(analyzer.notation.name, selected), _MOST_NAMES)
        blocks.append(
            f"They speak of the sample: each is given {names}, on which it is selected."
            if testable
            else f"These hold before selection on {names}; --testable speaks of the sample."
        )
    if kind == "minimal":
        lines = minimal_lines(analyzer, most, testable)
    else:
        total = listings.count_pairwise(analyzer) if kind == "pairwise" and not testable else None
        lines = cut(
            texts(analyzer, listings.independences(analyzer, kind, testable), most), most, total
        )
    first = next(lines, "none")
    yield Section(f"Independences, kind {kind}", meaning, [*blocks, Listing(chain([first], lines))])
    if model.kind == "undirected":
        yield cliques(analyzer, most)


def texts(analyzer: Analyzer, found: Iterator[Independence], most: int | None) -> Iterator[str]:
    return (s.text(analyzer.notation.name, None if most is None else _MOST_NAMES) for s in found)


def cliques(analyzer: Analyzer, most: int | None) -> Section:
    found = listings.maximal_cliques(analyzer)
    if found is None:
        return Section("Maximal cliques", "not listed, since the graph has over a million edges")
    kept = list(islice(found, None if most is None else max(most + 1, 100_000)))
    total = len(kept) if next(found, None) is None else None
    say = analyzer.notation.name
    factors = [f"ψ({', '.join(map(say, clique))})" for clique in kept[:most]]
    rows = [" ".join(factors[start : start + 4]) for start in range(0, len(factors), 4)]
    if len(factors) < len(kept):
        rows.append(remark(total and total - len(factors)))
    return Section(
        "Maximal cliques",
        counted(total, "clique") if total else "very many",
        [
            "By Hammersley-Clifford, a positive distribution has the pairwise, local and global",
            "Markov properties of this graph exactly when it is proportional to a product",
            Listing(rows),
        ],
    )


def data(analyzer: Analyzer, kind: str, testable: bool) -> dict[str, Any]:
    found: dict[str, Any] = {"kind": kind, "inputs": analyzer.inputs}
    found["independences"] = Items(listings.independences(analyzer, kind, testable))
    if analyzer.model.kind == "undirected":
        maximal = listings.maximal_cliques(analyzer)
        found |= {"property": _MARKOV_PROPERTIES[kind], "cliques": maximal and Items(maximal)}
    return found
