"""Places the nodes where their author put them, at a scale that keeps them apart."""

from collections.abc import Sequence

from pgmdsl.drawing.grids import Spot
from pgmdsl.drawing.picture import Picture

_GAP = 0.4  # inches, for an arrow between two nodes
_LARGEST = 40  # inches
_NEIGHBOURS = 60


def authored_positions(picture: Picture, sizes: Sequence[Spot]) -> dict[int, Spot]:
    """Of the nodes that have one, if most do. `sizes` has each node's width and height."""
    points = {
        number: (float(node.look.position[0]), -float(node.look.position[1]))
        for number, node in enumerate(picture.nodes)
        if node.look.position
    }
    if picture.plates or 2 * len(set(points.values())) <= max(len(picture.nodes), 2):
        return {}
    order, scale = sorted(points, key=points.__getitem__), 0.0
    for place, first in enumerate(order):
        for second in order[place + 1 : place + _NEIGHBOURS]:
            # Room along either axis will do.
            enough = [
                ((sizes[first][axis] + sizes[second][axis]) / 2 + _GAP) / distance
                for axis in (0, 1)
                if (distance := abs(points[first][axis] - points[second][axis]))
            ]
            scale = max(scale, min(enough, default=0))
    xs, ys = zip(*points.values())
    left, bottom = min(xs), min(ys)
    scale = min(scale, _LARGEST / max(max(xs) - left, max(ys) - bottom))
    return {n: ((x - left) * scale, (y - bottom) * scale) for n, (x, y) in points.items()}
