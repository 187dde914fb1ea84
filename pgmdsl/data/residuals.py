"""Independence where a measurement takes part: whether what the given variables leave of x and of
y still go together. This is the generalised covariance measure (Shah and Peters, 2020).

Errors in the two fits enter only as their product, so a smooth effect of any shape does no harm.
The variance is taken from the products of the residuals, so their spread may vary as well.

A U-shaped dependence has no correlation. So a fifth of the error rate goes to a second test, of
each measurement's distance from its median against the other variable.
"""

from collections.abc import Sequence
from math import sqrt

import numpy as np

from pgmdsl.data.effects import chi_square_estimate, correlation_interval, either
from pgmdsl.data.findings import Estimate, Method, Untestable
from pgmdsl.data.smoothing import (
    Floats,
    Smoother,
    StratumMeans,
    Values,
    indicators,
    is_measured,
    orthonormal,
    row_products,
)

Fit = Smoother | StratumMeans

_FEWEST_FREE_ROWS = 10
_MOST_PRODUCTS = 1000
_CELLS_FOR_SHAPE = 2_000_000


class Residuals:
    """What a fit leaves of a variable, as orthonormal columns."""

    def __init__(self, name: str, values: Values, fit: Fit) -> None:
        def left_of(columns: Floats) -> Floats:
            return orthonormal(fit.residuals(columns))

        self.bend = np.empty((len(values), 0))
        if is_measured(values):
            self.plain = left_of((values[:, None] - values.mean()) / values.std())
            _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
            ranks = (counts.cumsum() - counts / 2)[places] / len(values)
            if len(counts) > 2:
                self.bend = left_of((ranks[:, None] - 0.5) ** 2)
        else:
            self.plain = left_of(indicators(values))
        if not self.plain.size:
            raise Untestable("determined", name)


def from_residuals(x: Residuals, y: Residuals, fit: Fit) -> Estimate:
    if (1 - fit.leverage).sum() < _FEWEST_FREE_ROWS:
        raise Untestable("thin")
    if x.plain.shape[1] * y.plain.shape[1] > _MOST_PRODUCTS:
        raise Untestable("many levels")
    straight = _covariance_test("regression", [(x.plain, y.plain)], fit)
    bent = [(u, v) for u, v in ((x.bend, y.plain), (x.plain, y.bend)) if u.size and v.size]
    return either(straight, _covariance_test("curve", bent, fit), 0.8) if bent else straight


def _covariance_test(method: Method, pairs: Sequence[tuple[Floats, Floats]], fit: Fit) -> Estimate:
    """The sum of the squared correlations, against a χ² with its first three moments."""
    correlations = np.concatenate([(u.T @ v).ravel() for u, v in pairs])
    free = np.maximum(1 - fit.leverage, 1e-6)
    seen = smoothed = 0.0
    for pair in pairs:
        squares = np.column_stack([np.einsum("ij,ij->i", side, side) for side in pair])
        seen += (squares.prod(1) / free).sum()
        smoothed += fit.fitted(squares / free[:, None]).prod(1) @ free
    # With skewed data, `seen` alone is too small whenever the rare large values happen not to meet.
    chance = float(seen + max(smoothed, 0)) / 2
    if chance < 1e-9 / len(free):
        raise Untestable("thin")
    df, spread_df = _shape(pairs, len(correlations))
    effective_rows = sqrt(df * spread_df) / chance
    statistic = max(df + (float(correlations @ correlations) - chance) * effective_rows, 0)
    rank = min(side.shape[1] for side in pairs[0])
    found = chi_square_estimate(method, statistic, df, effective_rows * rank)
    if method == "regression" and len(correlations) == 1:
        r = float(np.clip(correlations[0], -1, 1))
        interval = correlation_interval(r, min(effective_rows * (1 + 2 * r * r), free.sum()))
        return found._replace(method="correlation", effect=r, interval=interval)
    return found


def _shape(pairs: Sequence[tuple[Floats, Floats]], count: int) -> tuple[float, float]:
    """The degrees of freedom of a χ² as skewed as the statistic, and of one as widely spread.

    Both are `count` if the products are unrelated and alike. A sample of the rows is enough.
    """
    if count == 1:
        return 1.0, 1.0
    step = 1 + len(pairs[0][0]) * count // _CELLS_FOR_SHAPE
    products = np.hstack([row_products(u[::step], v[::step]) for u, v in pairs])
    lengths = np.einsum("ij,ij->i", products, products)
    products /= np.sqrt(lengths.sum() or 1)
    lengths /= lengths.sum() or 1
    covariance = products.T @ products
    # The traces of its square and its cube, less the bias of pairing a row with itself.
    square = max((covariance**2).sum() - lengths @ lengths, 1 / count)
    along = np.einsum("ij,ij->i", products @ covariance, products)
    cube = np.trace(covariance @ covariance @ covariance) - lengths @ (3 * along - 2 * lengths**2)
    return max(float(square**3 / max(cube, square**2) ** 2), 1), float(1 / square)
