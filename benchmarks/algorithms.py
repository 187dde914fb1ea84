"""The public API with real names, on models that are already loaded."""

import csv
import random
from collections import deque
from functools import partial
from math import prod
from statistics import geometric_mean

import ciflypy
import networkx as nx
import pyagrum
from networkx.algorithms.approximation import treewidth_min_fill_in
from pgmpy.base import DAG

import pgmdsl
from benchmarks.measure import Row, best, corpus, duration, faster

_D_CONNECTION = """
EDGES --> <--
SETS X, Z
START <-- AT X
OUTPUT ...

--> | <-- | current in Z
... | ... | current not in Z
"""


def _networks():
    with open(corpus() / "EXPECTED.tsv", encoding="utf-8") as file:
        return {row["network"]: row for row in csv.DictReader(file, delimiter="\t")}


def _load(name):
    return pgmdsl.load(corpus() / f"{name}.pgm")


def _digraph(model, kind=nx.DiGraph):
    graph = kind()
    graph.add_nodes_from(model.variables)
    graph.add_edges_from(model.edges)
    return graph


def _agrum(model):
    net, graph = pyagrum.BayesNet(), model.to_networkx()
    for name in model.variables:
        net.add(name, graph.nodes[name]["states"])
    for edge in model.edges:
        net.addArc(*edge)
    return net


def _queries(name):
    model, chance = _load(name), random.Random(name)
    picks = (chance.sample(model.variables, 2 + chance.randrange(6)) for _ in range(3000))
    questions = [(x, y, given) for x, y, *given in picks]
    number = {variable: place for place, variable in enumerate(model.variables)}
    table = ciflypy.Ruletable(_D_CONNECTION, table_as_string=True)
    graph = ciflypy.Graph({"-->": [(number[a], number[b]) for a, b in model.edges]}, table)
    numbered = [(number[x], number[y], [number[z] for z in given]) for x, y, given in questions]
    ours = best(
        lambda fresh: [fresh.independent(x, y, z) for x, y, z in questions], lambda: _load(name)
    )
    theirs = best(
        lambda _: [y not in ciflypy.reach(graph, {"X": x, "Z": z}, table) for x, y, z in numbered]
    )
    assert ours[1] == theirs[1]
    return ours[0] / len(questions), theirs[0] / len(questions)


def queries(_):
    ours, theirs = map(geometric_mean, zip(*map(_queries, _networks())))
    yield faster(
        "one d-separation query (geometric mean of 11 networks)", ours, "ciflypy", theirs, 3
    )


def listing(_):
    for name in "andes", "pigs", "munin":
        ours = best(lambda fresh: deque(fresh.independences(), 0), partial(_load, name), 5)[0]
        found = list(_load(name).independences())
        graph, sample = _digraph(_load(name)), random.Random(name).sample(found, 200)
        ends = [({*x}, {*y}) for x, y, _ in sample]
        theirs = best(
            lambda _, g=graph, e=ends: [nx.find_minimal_d_separator(g, *pair) for pair in e],
            repeats=1,
        )
        assert all(nx.is_minimal_d_separator(graph, {*x}, {*y}, {*z}) for x, y, z in sample)
        estimate = theirs[0] / len(sample) * len(found)
        yield faster(
            f"a minimal separator for every pair: {name}",
            ours,
            "networkx (from 200 pairs)",
            estimate,
            1000,
        )


def structure(_):
    model = _load("munin")
    graph, dag, net = _digraph(model), _digraph(model, DAG), _agrum(model)

    def compare(work, ask, peer, ask_peer, agree):
        (ours, mine), (theirs, other) = (
            best(ask, lambda: _load("munin"), 25),
            best(ask_peer, repeats=25),
        )
        assert agree(mine, other)
        return faster(f"{work}: munin", ours, peer, theirs, 2)

    def unordered(pairs):
        return set(map(frozenset, pairs))

    yield compare(
        "all blankets",
        pgmdsl.Model.blankets,
        "pgmpy",
        lambda _: {name: dag.get_markov_blanket(name) for name in dag},
        lambda mine, other: mine == {name: set(found) for name, found in other.items()},
    )
    yield compare(
        "v-structures",
        pgmdsl.Model.v_structures,
        "networkx",
        lambda _: list(nx.dag.v_structures(graph)),
        lambda mine, other: unordered(mine) == unordered(other),
    )
    yield compare(
        "moral graph",
        pgmdsl.Model.moral_graph,
        "pyAgrum",
        lambda _: net.moralGraph(),
        lambda mine, other: (
            unordered((a, b) for a in mine for b in mine[a])
            == unordered((net.variable(v).name() for v in edge) for edge in other.edges())
        ),
    )
    yield compare(
        "equivalence class",
        pgmdsl.Model.equivalence_class,
        "pgmpy",
        lambda _: dag.to_pdag(),
        lambda mine, other: set(mine.compelled) == set(other.directed_edges),
    )


def _peer_sizes(model):
    net = _agrum(model)
    size = {name: net.variable(name).domainSize() for name in model.variables}
    tree = pyagrum.JunctionTreeGenerator().junctionTree(net)
    agrum = [[net.variable(v).name() for v in tree.clique(clique)] for clique in tree.nodes()]
    bags = list(treewidth_min_fill_in(nx.moral_graph(_digraph(model)))[1])
    maximal = [bag for bag in bags if not any(bag < other for other in bags)]
    return [
        sum(prod(size[name] for name in clique) for clique in found) for found in (agrum, maximal)
    ]


def junction(_):
    gains = []
    for name, expected in _networks().items():
        model = _load(name)
        peer, label = min(zip(_peer_sizes(model), ("pyAgrum", "networkx")))
        seconds, tree = best(lambda _, m=model: m.junction_tree(), repeats=1)
        long, thorough = best(lambda _, m=model: m.junction_tree(thorough=True), repeats=1)
        ours = f"{tree.total_size:,} ({duration(seconds)}); "
        ours += f"thorough {thorough.total_size:,} ({duration(long)})"
        is_met, target = tree.total_size <= peer and seconds < 1 and long < 5, "never larger"
        if expected["junction_optimum"] == "unknown":
            gains.append(peer / thorough.total_size)
        else:
            optimum = int(expected["junction_optimum"])
            is_met, target = (
                is_met and thorough.total_size <= 1.01 * optimum,
                f"optimum {optimum:,}",
            )
        yield Row(
            f"junction cells: {name}",
            ours,
            f"{label} {peer:,}",
            f"{peer / tree.total_size:.3g}×",
            target,
            is_met,
        )
    gain = geometric_mean(gains)
    yield Row(
        "`--thorough` on the three unsolved (geometric mean)",
        "",
        "",
        f"{gain:.3g}×",
        "1.7×",
        gain >= 1.7,
    )
