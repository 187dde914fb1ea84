"""Random small models, and slow answers about them that share no code with the product."""

from itertools import combinations
from typing import NamedTuple

import networkx as nx
import numpy as np
from hypothesis import strategies as st

from pgmdsl.graph.graph import Graph


class Sketch(NamedTuple):
    parents: list
    potentials: list

    @property
    def nodes(self):
        return range(len(self.parents))

    def graph(self):
        return Graph(self.parents, self.potentials)

    def digraph(self):
        """Each potential is a child of its arguments."""
        graph = nx.DiGraph()
        graph.add_nodes_from(self.nodes)
        graph.add_edges_from((p, c) for c in self.nodes for p in self.parents[c])
        graph.add_edges_from((v, -1 - k) for k, scope in enumerate(self.potentials) for v in scope)
        return graph

    def separation(self):
        graph, always = self.digraph(), {-1 - k for k in range(len(self.potentials))}
        return lambda xs, ys, given: nx.is_d_separator(graph, set(xs), set(ys), {*given, *always})

    def moral(self):
        families = [(node, *self.parents[node]) for node in self.nodes]
        return Sketch([()] * len(self.parents), families + self.potentials)

    def statements(self):
        """Every true statement about two nodes."""
        holds = self.separation()
        return {
            (x, y, given)
            for x, y in combinations(self.nodes, 2)
            for given in subsets(set(self.nodes) - {x, y})
            if holds([x], [y], given)
        }

    def source(self):
        lines = [
            f"P(v{node} | {names(above)})" if above else f"P(v{node})"
            for node, above in enumerate(self.parents)
        ]
        return "\n".join(lines + [f"ψ({names(scope)})" for scope in self.potentials])

    def tables(self, seed):
        """A random table for each factor, shaped to multiply into the joint of binary nodes."""
        random = np.random.default_rng(seed)

        def table(scope):
            return random.uniform(0.05, 1, [2 if v in scope else 1 for v in self.nodes])

        conditionals = [table((node, *above)) for node, above in enumerate(self.parents)]
        normalized = [t / t.sum(node, keepdims=True) for node, t in enumerate(conditionals)]
        return normalized + [table(scope) for scope in self.potentials]


def names(nodes):
    return ", ".join(f"v{node}" for node in nodes)


def product(tables):
    result = np.ones(())
    for table in tables:
        result = result * table
    return result


def marginal(joint, kept):
    return joint.sum(tuple(v for v in range(joint.ndim) if v not in kept), keepdims=True)


def subsets(items):
    items = sorted(items)
    return [frozenset(s) for size in range(len(items) + 1) for s in combinations(items, size)]


def minimal_among(sets):
    return {s for s in sets if not any(other < s for other in sets)}


@st.composite
def sketches(draw, kinds=("directed", "undirected", "mixed"), least=2, most=7):
    random = draw(st.randoms(use_true_random=True))
    size, kind = random.randint(least, most), draw(st.sampled_from(kinds))
    order = random.sample(range(size), size)
    density = 0 if kind == "undirected" else random.choice([0.25, 0.4, 0.6])
    parents = [()] * size
    for place, node in enumerate(order):
        parents[node] = tuple(p for p in order[:place] if random.random() < density)
    count = {"directed": 0, "undirected": random.randint(1, size + 2), "mixed": 1 + size % 2}[kind]
    pool = order if kind == "undirected" else order[: max(3, size - 2)]
    widths = [min(size, random.choice([1, 2, 2, 2, 2, 3])) for _ in range(count)]
    return Sketch(parents, [tuple(random.sample(pool, width)) for width in widths])


@st.composite
def questions(draw, **limits):
    """A sketch, and three sets of its nodes that do not overlap."""
    sketch = draw(sketches(**limits))
    random = draw(st.randoms(use_true_random=True))
    first, second, *rest = random.sample(sketch.nodes, len(sketch.nodes))
    sets = [[first], [second], [], []]
    for node in rest:
        sets[random.choices(range(4), [1, 1, 5, 7])[0]].append(node)
    return sketch, *sets[:3]
