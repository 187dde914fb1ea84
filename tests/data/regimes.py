"""Ways to draw x, y and the given variables. With `link` at 0, x ⊥ y | given is true."""

import numpy as np
import polars as pl

from pgmdsl.data.columns import read_column
from pgmdsl.data.findings import Untestable
from pgmdsl.data.sample import Sample
from pgmdsl.ground.variables import UNKNOWN


def choose(random, logits):
    return (logits + random.gumbel(size=logits.shape)).argmax(1)


def categories(rows, levels, given, spread=0.7):
    def draw(random, link):
        zs = random.integers(levels, size=(given, rows))
        strata = levels ** np.arange(given) @ zs
        of_x, of_y = spread * random.normal(size=(2, levels**given, levels))[:, strata]
        x = choose(random, of_x)
        return x, choose(random, of_y + link * np.eye(levels)[x]), *zs

    return draw


def measurements(rows, given, effect=lambda z: z.sum(0), spread=(1, 1), noise="normal"):
    def draw(random, link):
        zs = random.normal(size=(given, rows))
        own, other = getattr(random, noise)(size=(2, rows))
        first, second = spread(zs[0]) if callable(spread) else spread
        return effect(zs) + first * own, effect(zs) + second * other + link * own, *zs

    return draw


def cut(draw, *levels):
    """With the first variables cut into this many levels; 0 leaves one as it is."""

    def binned(values, count):
        return np.digitize(values, np.quantile(values, np.arange(1, count) / count))

    def drawn(random, link):
        found = list(draw(random, link))
        for place, count in enumerate(levels):
            found[place] = binned(found[place], count) if count else found[place]
        return found

    return drawn


def groups(random, link, rows=400):
    """A categorical cause with effects in no order, and a slope for each of its levels."""
    group, z = random.integers(4, size=rows), random.normal(size=rows)
    common = np.array([0, 2, -1, 1])[group] * (1 + z)
    own, other = random.normal(size=(2, rows))
    return common + own, common + other + link * own, group, z


def thin_groups(random, link, rows=300):
    zs = random.integers(3, size=(4, rows))
    common, (own, other) = np.sin(zs.prod(0) + zs[0]), random.normal(size=(2, rows))
    return common + own, common + other + link * own, *zs


def rare(random, link, rows=1000):
    z = random.normal(size=rows)
    x = random.logistic(size=rows) < z - 3
    return x, random.logistic(size=rows) < z - 3 + 3 * link * x, z


def skewed_cause(random, link, rows=500):
    z, (own, other) = random.lognormal(size=rows), random.normal(size=(2, rows))
    return 2 * np.log(z) + own, np.sqrt(z) + other + link * own, z


def with_gaps(draw):
    """x and y both go missing where the first given variable is high."""

    def drawn(random, link):
        x, y, z, *rest = draw(random, link)
        chance = np.where(z > np.median(z), 0.4, 0.05)
        x, y = (np.where(random.random(len(z)) < chance, np.nan, v) for v in (x, y))
        return x, y, z, *rest

    return drawn


# Each with a link that it should find nine times in ten.
REGIMES = {
    "ample strata": (categories(3000, 2, 1, 0.4), 0.25),
    "thin strata": (categories(500, 3, 3), 0.7),
    "very thin strata": (categories(300, 3, 4), 1.2),
    "rare levels": (categories(1000, 4, 2, 2), 1),
    "one small table": (categories(60, 3, 0, 0.3), 2),
    "nothing given": (measurements(200, 0), 0.3),
    "linear": (measurements(300, 3), 0.25),
    "few rows": (measurements(40, 1), 1),
    "many given": (measurements(500, 8), 0.2),
    "quadratic": (measurements(500, 1, lambda z: z[0] ** 2), 0.2),
    "wave": (measurements(500, 1, lambda z: 2 * np.sin(3 * z[0])), 0.2),
    "product": (measurements(500, 2, lambda z: 2 * z[0] * z[1]), 0.2),
    "saturating": (measurements(1000, 3, lambda z: 2 * np.tanh(z.sum(0))), 0.2),
    "a ridge": (measurements(5000, 4, lambda z: 2 * np.sin(z.sum(0))), 0.1),
    "spreads that grow together": (measurements(500, 1, spread=lambda z: [np.exp(z / 2)] * 2), 0.4),
    "spreads that part": (measurements(500, 1, spread=lambda z: np.exp([z / 2, -z / 2])), 0.3),
    "skewed noise": (measurements(500, 1, noise="exponential"), 0.3),
    "skewed cause": (skewed_cause, 0.2),
    "two binary, given a measurement": (cut(measurements(500, 2), 2, 2), 0.7),
    "two categorical, given a measurement": (cut(measurements(500, 1), 3, 4), 0.5),
    "categories and a measurement": (cut(measurements(400, 2), 4), 0.4),
    "rare events": (rare, 0.6),
    "a slope for each group": (groups, 0.25),
    "measurements in thin strata": (thin_groups, 0.3),
    "missing measurements": (with_gaps(measurements(500, 2)), 0.25),
    "missing categories": (with_gaps(categories(800, 3, 2)), 0.7),
}


def estimate(*values):
    """Of the first two, given the rest; None if it cannot be tested."""
    columns = {
        str(place): read_column(str(place), UNKNOWN, pl.Series(each))
        for place, each in enumerate(values)
    }
    incomplete = [name for name, column in columns.items() if column.reading.missing]
    try:
        return Sample(columns, list(columns)[2:], incomplete).test("0", "1")
    except Untestable:
        return None


def p_values(draw, link, repeats, seed=0):
    random = np.random.default_rng(seed)
    return np.array([estimate(*draw(random, link)).p for _ in range(repeats)])
