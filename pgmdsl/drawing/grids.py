"""Places the nodes of a grid, which no general layout would keep square."""

from collections.abc import Mapping
from statistics import fmean

from pgmdsl.drawing.picture import Picture

Spot = tuple[float, float]  # in inches


def grid_positions(picture: Picture) -> dict[int, Spot]:
    """Of every node, or of none if the picture has no grid. A grid's layers are staggered."""
    cells = {number: node.cell for number, node in enumerate(picture.nodes) if node.cell}
    if picture.plates or not cells:
        return {}
    is_crowded = any(node.look.kind == "factor" or node.look.note for node in picture.nodes)
    room, stagger = (1.4, 1.05) if is_crowded else (1, 0.75)
    step = room + stagger * max(layer for *_, layer in cells.values())
    found = {
        number: (column * step + stagger * layer, -row * step - stagger * layer)
        for number, (row, column, layer) in cells.items()
    }
    return found | _beside_grid(picture, found, step)


def _beside_grid(picture: Picture, grid: Mapping[int, Spot], step: float) -> dict[int, Spot]:
    """Factors stand amid their variables, and all else in a line above."""
    around: dict[int, list[int]] = {n: [] for n in range(len(picture.nodes)) if n not in grid}
    for edge in picture.edges:
        for node, other in (edge.tail, edge.head), (edge.head, edge.tail):
            if node in around and other in grid:
                around[node].append(other)
    found: dict[int, Spot] = {}
    above = 0
    for number, near in around.items():
        if near and picture.nodes[number].look.kind in ("factor", "gap"):
            aside = 0.45 if len(near) == 1 else 0
            x, y = (round(fmean(grid[other][axis] for other in near), 2) for axis in (0, 1))
            spot = x - aside, y + aside
            while spot in found.values():
                spot = spot[0] + 0.15, spot[1] + 0.15
        else:
            spot, above = ((above + 0.5) * step, step), above + 1
        found[number] = spot
    return found
