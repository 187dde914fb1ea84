"""Draws a hidden common cause as a two-headed arrow, as causal diagrams do."""

from pgmdsl.drawing.picture import Edge, Picture
from pgmdsl.ground.factorization import Factorization
from pgmdsl.present.output.math_html import Markup


def with_two_headed_arrows(model: Factorization, picture: Picture) -> Picture:
    """For a latent root of two children that was written as `a <-> b`, or is part of a study.

    Elsewhere it is the subject of the model, as in a mixture. It stays too if it has a `pos`.
    """
    if model.is_indexed or not model.latent:
        return picture
    is_study = bool(model.roles["exposure"] and model.roles["outcome"])
    touching: list[list[Edge]] = [[] for _ in picture.nodes]
    for edge in picture.edges:
        touching[edge.tail].append(edge)
        touching[edge.head].append(edge)
    unnamed = _unnamed(model)
    arrows = {}
    for number, (node, edges) in enumerate(zip(picture.nodes, touching)):
        is_hidden = set(node.look.marks) - {"faint"} == {"latent"} and not node.look.position
        is_fork = len(edges) == 2 and all(e.is_arrow and e.tail == number for e in edges)
        if is_hidden and is_fork and (is_study or node.label in unnamed):
            label = "" if node.label in unnamed else node.label
            arrows[number] = Edge(edges[0].head, edges[1].head, True, edges[0].mark, label, True)
    kept = [number for number in range(len(picture.nodes)) if number not in arrows]
    place = {number: new for new, number in enumerate(kept)}
    edges = [edge for edge in picture.edges if edge.tail not in arrows] + list(arrows.values())
    return picture._replace(
        nodes=[picture.nodes[number] for number in kept],
        edges=[edge._replace(tail=place[edge.tail], head=place[edge.head]) for edge in edges],
    )


def _unnamed(model: Factorization) -> set[str]:
    """The labels of the causes that a reader named after their children."""
    found, markup = set(), Markup(model)
    for cause in model.latent:
        names = [model.name(child) for child in model.graph.children[cause]]
        if model.name(cause).rstrip("'") in ("_".join(["U", *n]) for n in (names, names[::-1])):
            found.add(markup.variable(cause))
    return found
