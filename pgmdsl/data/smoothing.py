"""Least-squares fits on the given variables, flexible enough to leave none of their effect behind.

Categories alone are fitted exactly, by the mean of each stratum. With a measurement among them,
each variable gets a term of its own (a cubic spline, or a mean for each level), and products of
several variables are added, lowest degree first, while the rows can pay for them.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations_with_replacement, islice
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgmdsl.data.findings import Untestable

Floats = NDArray[np.float64]
Values = NDArray[Any]  # floats for a measurement, and whole numbers from 0 for categories

# Each term costs the test one row's worth of power.
_ROWS_PER_TERM, _MOST_TERMS = 12, 150
_ROWS_PER_NEEDED_TERM, _MOST_NEEDED_TERMS = 3, 600
_MOST_SPLINE_TERMS = 25
_ROWS_PER_INDEX_TERM, _MOST_INDEX_TERMS = 50, 12
_INDEX_STEPS = 2
_HIGHEST_DEGREE = 7
_MOST_PRODUCTS_TRIED = 2000
_ROWS_AT_ONCE = 20_000


def is_measured(values: Values) -> bool:
    return values.dtype.kind == "f"


def indicators(values: Values) -> Floats:
    """A column for each value but the first."""
    return np.asarray(values[:, None] == np.unique(values)[1:], float)


def orthonormal(columns: Floats, tolerance: float = 1e-11) -> Floats:
    """A basis of what the columns span, made in their place. They should be alike in scale."""
    squares, directions = np.linalg.eigh(columns.T @ columns)
    kept = squares > tolerance * len(columns)
    change = directions[:, kept] / np.sqrt(squares[kept])
    basis = columns[:, : change.shape[1]]
    for start in range(0, len(columns), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        basis[rows] = columns[rows] @ change
    return basis


class StratumMeans:
    def __init__(self, strata: Values) -> None:
        self._strata, self._sizes = strata, np.bincount(strata)[strata]
        self.leverage: Floats = 1 / self._sizes

    def fitted(self, columns: Floats) -> Floats:
        sums = (np.bincount(self._strata, column)[self._strata] for column in columns.T)
        return np.column_stack([total / self._sizes for total in sums])

    def residuals(self, columns: Floats) -> Floats:
        return columns - self.fitted(columns)


class Smoother:
    def __init__(self, given: Sequence[Values]) -> None:
        self._basis = orthonormal(_terms(given))
        self.leverage: Floats = np.einsum("ij,ij->i", self._basis, self._basis)
        measured = [(v - v.mean()) / v.std() for v in given if is_measured(v) and np.ptp(v)]
        self._straight = orthonormal(np.column_stack(measured)) if len(measured) > 1 else None

    def fitted(self, columns: Floats) -> Floats:
        return self._basis @ (self._basis.T @ columns)

    def residuals(self, columns: Floats) -> Floats:
        left = columns - self.fitted(columns)
        terms = min(len(left) // _ROWS_PER_INDEX_TERM, _MOST_INDEX_TERMS)
        if self._straight is None or terms < 3:
            return left
        # An effect that levels off is a curve in a weighted sum, which products follow poorly.
        for column, rest in zip(columns.T, left.T):
            curves = _spline(_index(self._straight, column, terms), terms)
            curves = orthonormal(curves - self.fitted(curves))
            rest -= curves @ (curves.T @ rest)
        return left


def _index(straight: Floats, column: Floats, degree: int) -> Floats:
    """The weighted sum that the column is most nearly a curve in, by steps of Gauss-Newton."""
    weights = straight.T @ column
    step = 1 + len(column) // _ROWS_AT_ONCE
    some, target = straight[::step], column[::step]
    for _ in range(_INDEX_STEPS):
        index = some @ weights
        if not np.ptp(index):
            break
        curve, _ = np.polynomial.Chebyshev.fit(index, target, degree, full=True)
        slopes = some * curve.deriv()(index)[:, None]
        weights += np.linalg.lstsq(slopes, target - curve(index))[0]
    return straight @ weights


def _terms(given: Sequence[Values]) -> Floats:
    size = len(given[0])
    wanted = min(size // _ROWS_PER_TERM, _MOST_TERMS)
    most = min(size // _ROWS_PER_NEEDED_TERM, _MOST_NEEDED_TERMS)
    share = max(wanted * 2 // 3, 6) // sum(map(is_measured, given))
    spline_terms = max(min(round(1.3 * size ** (1 / 3)), share, _MOST_SPLINE_TERMS), 2)
    widths = [spline_terms if is_measured(v) else len(np.unique(v)) - 1 for v in given]
    used = 1 + sum(widths)
    if used > most:
        raise Untestable("thin" if most < _MOST_NEEDED_TERMS else "many levels")
    powers = [_powers(v) if is_measured(v) else [indicators(v)] for v in given]
    products = []
    for degree, factors in islice(_products(powers), _MOST_PRODUCTS_TRIED):
        width = prod(factor.shape[1] for factor in factors)
        if used + width <= (min(most, 2 * _MOST_TERMS) if degree == 2 else wanted):
            products.append(factors)
            used += width

    def blocks() -> Iterator[Floats]:
        yield np.ones((size, 1))
        for values, own in zip(given, powers):
            yield _spline(values, spline_terms) if is_measured(values) else own[0]
        yield from (reduce(row_products, factors) for factors in products)

    terms, filled = np.empty((size, used), order="F"), 0
    for block in blocks():
        terms[:, filled : filled + block.shape[1]] = block
        filled += block.shape[1]
    return terms[:, :filled]


def _spline(values: Floats, terms: int) -> Floats:
    from scipy.interpolate import BSpline

    distinct = np.unique(values)
    if len(distinct) <= terms + 1:
        return indicators(values)
    # Knots halfway between even steps and quantiles serve both the crowd and the tails.
    places = np.linspace(0, 1, len(distinct)) + (distinct - distinct[0]) / np.ptp(distinct)
    degree = min(terms, 3)
    knots = np.interp(np.linspace(0, 2, terms - degree + 2)[1:-1], places, distinct)
    knots = np.r_[[distinct[0]] * (degree + 1), knots, [distinct[-1]] * (degree + 1)]
    basis: Floats = BSpline.design_matrix(values, knots, degree).toarray()
    return basis[:, 1:]


def _powers(values: Floats) -> list[Floats]:
    """Orthogonal polynomials of degree 1, 2, …, each as a column."""
    count = min(_HIGHEST_DEGREE, len(np.unique(values)))
    if count == 1:
        return []
    standard = (values - values.mean()) / values.std()
    basis = np.linalg.qr(np.vander(standard, count, increasing=True))[0] * np.sqrt(len(values))
    return [basis[:, degree, None] for degree in range(1, count)]


def _products(powers: Sequence[Sequence[Floats]]) -> Iterator[tuple[int, list[Floats]]]:
    """The factors of each product of several variables, with its degree."""
    for degree in range(2, _HIGHEST_DEGREE + 1):
        choices = combinations_with_replacement(range(len(powers)), degree)
        for chosen in islice(choices, _MOST_PRODUCTS_TRIED):
            exponents = {variable: chosen.count(variable) for variable in chosen}
            if len(exponents) > 1 and all(e <= len(powers[v]) for v, e in exponents.items()):
                yield degree, [powers[v][e - 1] for v, e in exponents.items()]


def row_products(first: Floats, second: Floats) -> Floats:
    """Each column of the first times each column of the second."""
    return (first[:, :, None] * second[:, None, :]).reshape(len(first), -1)
