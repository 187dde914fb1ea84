"""V-structures and moral edges: one by one, or for each written factor of an indexed model."""

from collections.abc import Iterator, Sequence

from pgmdsl.analysis.analyzer import Analyzer
from pgmdsl.analysis.moralization import lost_statement
from pgmdsl.analysis.v_structures import Collision, count_explained
from pgmdsl.graph.separation.colliders import v_structures
from pgmdsl.graph.separation.paths import openers
from pgmdsl.ground.factors import Written
from pgmdsl.messages.wording import counted
from pgmdsl.present.caveats import MOST_NAMES
from pgmdsl.present.output.page import Row, cut


def written_terms(analyzer: Analyzer, collision: Collision) -> tuple[str, str, str]:
    """Parent, collider and parent, in the author's indices where they stand for many."""
    factor, columns, total, _, _, example = collision
    notation = analyzer.notation
    if total == 1 or not isinstance(factor.site, Written):
        one, child, other = map(notation.variable, example)
        return (one, child, other) if total == 1 else (one, child, f"{other}, and so on")
    terms = list(map(notation.term, factor.site.terms))
    heads = ", ".join(terms[: factor.heads])
    if columns is None:
        return "a parent", heads, "another"
    one, other = (terms[column] for column in columns)
    return one, heads, other if one != other else f"another of {other}"


def v_structure_rows(
    analyzer: Analyzer, found: Sequence[Collision], most: int | None
) -> Iterator[Row]:
    """Each, beside the observation that brings explaining away."""
    observed = analyzer.model.observed
    opener = openers(analyzer.graph, observed) if found else {}

    def effect(triple: Sequence[int], collider: str, is_one: bool) -> str:
        one, child, other = triple
        if observed and (child not in opener or one in observed or other in observed):
            return "no explaining away: " + (
                "a cause is observed" if child in opener else "nothing here is observed"
            )
        if observed:
            seen = collider if opener[child] == child else analyzer.notation.variable(opener[child])
            return f"{seen} is observed, so each cause can explain it away"
        below = analyzer.graph.children[child] if is_one else []
        also = " or a descendant" * bool(below)
        if len(below) == 1 and not analyzer.graph.children[below[0]]:
            also = f" or {analyzer.notation.variable(below[0])}"
        return f"seeing {collider}{also} couples them"

    def family_effect(collision: Collision, collider: str) -> str:
        if not observed or collision.total == 1:
            return effect(collision.example, collider, collision.total == 1)
        active = count_explained(analyzer, collision, opener)
        share = "all" if active == collision.total else f"{active:,}" if active else "none"
        return f"what is observed couples the causes in {share} of them"

    if analyzer.model.is_indexed:
        rows: Iterator[Row] = (
            (f"{one} → {child} ← {other}", f"×{c.total:,}", family_effect(c, child))
            for c in found
            for one, child, other in [written_terms(analyzer, c)]
        )
        return cut(rows, most, len(found))
    say = analyzer.notation.variable
    rows = (
        ("{} → {} ← {}".format(*map(say, triple)), effect(triple, say(triple[1]), True))
        for triple in v_structures(analyzer.graph, range(analyzer.graph.size))
    )
    return cut(rows, most, sum(collision.total for collision in found))


def family_edge_rows(
    analyzer: Analyzer, found: Sequence[Collision], most: int | None, distinct: int | None = None
) -> Iterator[Row]:
    """`distinct` is the total that stands above the rows, if one does."""
    counts = [collision.count_moral_edges(analyzer.graph) for collision in found]

    def row(collision: Collision, edges: int | None) -> Row:
        one, child, other = written_terms(analyzer, collision)
        lost = lost_statement(analyzer, *collision.example[::2])
        size = "over a million edges" if edges is None else counted(edges, "edge")
        loss = f"loses {lost.text(analyzer.notation.name, MOST_NAMES)}"
        return f"{one} — {other}", size, f"parents of {child}", loss + ", and so on" * (edges != 1)

    yield from cut(map(row, found, counts), most, len(found))
    if distinct is not None and sum(filter(None, counts)) > distinct:
        yield "an edge that several factors force is counted in each of their rows"
