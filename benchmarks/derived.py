"""Derived models: the time for 1,000 variables, and how it grows with the edges."""

from random import Random

import pgmdsl
from benchmarks.claims import HMM
from benchmarks.measure import Row, best, duration, within


def chain(size):
    return "P(x1)\n" + "\n".join(f"P(x{n} | x{n - 1})" for n in range(2, size + 1))


def network(size):
    random = Random(0)
    above = (random.sample(range(max(n - 20, 1), n), 2) for n in range(3, size + 1))
    return "P(x1) P(x2)\n" + "\n".join(f"P(x{n} | x{a}, x{b})" for n, (a, b) in enumerate(above, 3))


def names(numbers):
    return [f"x{number}" for number in numbers]


def questions(size):
    yield "an HMM's posterior", f"let T = {size // 2}\n{HMM}", {"given": "o"}
    yield "an HMM's marginal", f"let T = {size // 2}\n{HMM}", {"sum_out": "q"}
    yield "a chain, backwards", chain(size), {"order": names(range(size, 0, -1))}
    asked = {"given": names(range(10, size, 10)), "sum_out": names(range(5, size, 10))}
    yield "a network, a tenth given and a tenth summed out", network(size), asked


def measured(source, asked):
    def work(model):
        found = model.derive(**asked)
        return str(found), found.perfect, len(found.edges)

    seconds, (_, _, edges) = best(work, lambda: pgmdsl.parse(source), repeats=3)
    return seconds, edges


def derive(_):
    for (work, *small), (_, *large) in zip(questions(1_000), questions(4_000)):
        (seconds, edges), (longer, more) = measured(*small), measured(*large)
        yield within(f"`derive` on 1,000 variables: {work}, {edges:,} edges", seconds, 1)
        growth = (longer / more) / (seconds / edges)
        work = f"the same on 4,000, {more:,} edges: time for each edge"
        yield Row(work, duration(longer), "", f"{growth:.2f}×", "at most 1.5×", growth <= 1.5)
