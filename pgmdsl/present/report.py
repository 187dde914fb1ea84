"""Everything about a model at a glance."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, product
from typing import Any

from pgmdsl.analysis import independences as listings
from pgmdsl.analysis.analyzer import Analyzer
from pgmdsl.analysis.equivalence import equivalence_class
from pgmdsl.analysis.parameters import parameters
from pgmdsl.analysis.v_structures import collisions
from pgmdsl.graph.separation.colliders import count_edges, v_structures
from pgmdsl.graph.separation.equivalence import compelled_parents
from pgmdsl.ground.factors import Factor
from pgmdsl.messages.wording import Count, counted, figure, some
from pgmdsl.present import blankets, moralization
from pgmdsl.present.caveats import conditions
from pgmdsl.present.independences import minimal_lines
from pgmdsl.present.output.json_stream import Items, count
from pgmdsl.present.output.page import Block, Listing, Row, Section, Table, cut
from pgmdsl.present.v_structures import v_structure_rows

ROWS = 10
_KINDS = {
    "directed": "a Bayesian network",
    "undirected": "a Markov field",
    "mixed": "a mixed model",
}
_STATEMENTS_IN_JSON = 1000
_NAMES_IN_A_CELL = 4
_ITEMS_IN_A_LINE = 6
_MOST_VARIABLES_BESIDE_CHAIN_RULE = 10


def sections(analyzer: Analyzer, path: str, text: str, most: int | None) -> Iterator[Section]:
    model = analyzer.model
    size, edges = len(model.variables), count_edges(analyzer.graph)
    overview = f"{_KINDS[model.kind]} of {counted(size, 'variable')} and {counted(edges, 'edge')}"
    roles = [
        f"{role}: {some(map(analyzer.notation.name, names), most and _ITEMS_IN_A_LINE)}"
        for role in ("exposure", "outcome", "adjusted", "selected")
        if (names := analyzer.role(role))
    ]
    yield Section(path, overview if size else "no variables", [*roles, *conditions(analyzer)])
    if not size:
        return
    yield _factorization(analyzer, most)
    yield _parameters(analyzer, most)
    if any(analyzer.graph.parents):
        yield from _connections(analyzer, most)
    if pairs := size * (size - 1) // 2 - edges:
        yield _independences(analyzer, pairs, most)
    else:
        yield Section("Independences", "none; every two variables are joined")
    yield Section("Markov blankets", "", [Table(blankets.summary_rows(analyzer, most))])
    found = list(collisions(analyzer, model.factors))
    if model.kind != "undirected":
        total = sum(collision.total for collision in found)
        rows = Table(v_structure_rows(analyzer, found, most))
        yield Section(
            "V-structures",
            f"{total:,}, with the explaining away that they bring" if total else "none",
            [rows],
        )
    yield moralization.summary(analyzer, found, text, most)
    if any(analyzer.graph.parents):
        yield _equivalence(analyzer, most)


def _factorization(analyzer: Analyzer, most: int | None) -> Section:
    model = analyzer.model
    factors = model.ordered_factors
    if model.potentials:
        rows: Iterator[Row] = (_with_loops(analyzer, factor) for factor in factors)
        return Section(
            "Factorization", "up to a normalizer", [Table(cut(rows, most, len(factors)))]
        )
    size = len(model.variables)
    dropped = size * (size - 1) // 2 - sum(map(len, model.parents))
    summary = f"in topological order; it drops {counted(dropped, 'condition')} of the chain rule"
    if model.is_indexed:
        rows = ((*_with_loops(analyzer, f), _dropped_in_all(analyzer, f)) for f in factors)
        return Section("Factorization", summary, [Table(cut(rows, most, len(factors)))])
    # In a larger model, the chain rule's own factors are all cut short, and say nothing.
    step = 1 if size <= _MOST_VARIABLES_BESIDE_CHAIN_RULE else 2
    rows = (_beside_chain_rule(analyzer, factor, most)[::step] for factor in factors)
    table = Table(cut(rows, most, len(factors)), ("factor", "chain rule", "dropped")[::step])
    return Section("Factorization", summary, [table])


def _with_loops(analyzer: Analyzer, factor: Factor) -> Row:
    notation = analyzer.notation
    loops = f"{notation.ranges(factor.counters)}  ×{len(factor):,}" if factor.counters else ""
    return notation.factor(factor), loops


def _dropped_in_all(analyzer: Analyzer, factor: Factor) -> str:
    rank = analyzer.graph.rank
    dropped = sum(rank[head] - len(parents) for head, parents in factor.families())
    return f"drops {dropped:,}" if dropped else ""


def _beside_chain_rule(analyzer: Analyzer, factor: Factor, most: int | None) -> Row:
    notation, graph = analyzer.notation, analyzer.graph
    heads = list(factor.defined())
    earlier = [v for v in graph.order[: graph.rank[heads[-1]]] if v not in heads]
    parents = set(graph.parents[heads[0]])
    dropped = [variable for variable in earlier if variable not in parents]

    def listed(variables: list[int]) -> str:
        return some(map(notation.variable, variables), most and _NAMES_IN_A_CELL, len(variables))

    needed = notation.applied("P", map(notation.variable, heads), [listed(earlier)])
    return notation.factor(factor), needed, listed(dropped)


def _parameters(analyzer: Analyzer, most: int | None) -> Section:
    found, model = parameters(analyzer.model), analyzer.model
    lines: list[Block] = []
    if found.full_joint is None:
        unsized = [
            variable for variable in range(len(model.variables)) if not model.sizes[variable]
        ]
        names = some(map(analyzer.notation.variable, unsized), _NAMES_IN_A_CELL, len(unsized))
        return Section(
            "Free parameters", f"not counted, with no finite number of states for {names}"
        )
    joint = f"{figure(found.full_joint)} for the full joint table"
    if found.model is not None:
        summands = list(found.summands)
        if len(summands) > ROWS and most is not None:
            by_size: dict[Count, int] = {}
            for times, size in summands:
                by_size[size] = by_size.get(size, 0) + times
            summands = [(by_size[size], size) for size in sorted(by_size, reverse=True)]
        terms = [
            f"{times:,}×{figure(size)}" if times > 1 else figure(size) for times, size in summands
        ]
        shown = terms[: most and ROWS] + ["…"] * (most is not None and len(terms) > ROWS)
        lines.append(f"{' + '.join(shown)} = {figure(found.model)}")
        if found.shared is not None:
            lines.append(
                f"{figure(found.shared)} if the instances of each written factor share one table"
            )
    if found.assumed_binary:
        lines.append(f"assumed binary, with no `var`: {counted(found.assumed_binary, 'variable')}")
    own = "not counted for this kind of model" if found.model is None else figure(found.model)
    return Section("Free parameters", f"{own}, against {joint}", lines)


def _independences(analyzer: Analyzer, pairs: int, most: int | None) -> Section:
    model, summary = analyzer.model, f"{counted(pairs, 'pair')} can be separated"
    if not model.is_indexed or most is None:
        lines = minimal_lines(analyzer, most, names=_NAMES_IN_A_CELL)
        return Section(
            "Independences", f"{summary}; each with a minimal separator", [Listing(lines)]
        )
    core = analyzer.graph.core
    factors = [f for f in model.ordered_factors if f.heads and core.isdisjoint(f.defined())]
    rows: list[Row] = list(cut((_local(analyzer, f) for f in factors), most, len(factors)))
    rows += ["each variable ⊥ all the rest | its blanket, below"] * bool(core)
    return Section("Independences", f"{summary}; the local statements", [Table(rows)])


def _local(analyzer: Analyzer, factor: Factor) -> Row:
    heads, parents = analyzer.notation.arguments(factor)
    given = f" | {', '.join(parents)}" if parents else ""
    others = "other " * bool(parents)
    return f"{', '.join(heads)} ⊥ {others}non-descendants{given}", analyzer.notation.ranges(
        factor.counters
    )


def _connections(analyzer: Analyzer, most: int | None) -> Iterator[Section]:
    graph, say = analyzer.graph, analyzer.notation.variable
    parents, children = graph.parents, graph.children
    ins, outs = list(map(len, parents)), list(map(len, children))
    nodes = graph.order
    kinds: list[tuple[str, str, int, Callable[[int], Iterable[tuple[int, int]]]]] = [
        (
            "chain",
            "{} → {} → {}",
            sum(map(int.__mul__, ins, outs)),
            lambda v: product(parents[v], children[v]),
        ),
        (
            "fork",
            "{} ← {} → {}",
            sum(n * (n - 1) // 2 for n in outs),
            lambda v: combinations(children[v], 2),
        ),
        (
            "collider",
            "{} → {} ← {}",
            sum(n * (n - 1) // 2 for n in ins),
            lambda v: combinations(parents[v], 2),
        ),
    ]
    rows: list[Row] = []
    for noun, pattern, total, ends in kinds:
        triples = (pattern.format(say(a), say(v), say(b)) for v in nodes for a, b in ends(v))
        rows.append(
            (
                counted(total, noun),
                some(triples, most and _ITEMS_IN_A_LINE, total) if total else "",
            )
        )
    summary = "a given middle blocks a chain or a fork, and opens a collider"
    if any(total for _, _, total, _ in kinds):
        yield Section("Connections", summary, [Table(rows)])


def _equivalence(analyzer: Analyzer, most: int | None) -> Section:
    graph, say = analyzer.graph, analyzer.notation.variable
    compelled = compelled_parents(graph)
    shared = sum(map(len, compelled))
    free = sum(map(len, graph.parents)) - shared

    def arrows(is_shared: bool, total: int) -> str:
        found = (
            f"{say(parent)} → {say(child)}"
            for child in graph.order
            for parent in graph.parents[child]
            if (parent in compelled[child]) == is_shared
        )
        return some(found, most and _ITEMS_IN_A_LINE, total) if total else ""

    rows = [
        (f"{shared:,} shared by all", arrows(True, shared)),
        (f"{free:,} reversible", arrows(False, free)),
    ]
    return Section("Arrows, among the equivalent models", "", [Table(rows)])


def data(analyzer: Analyzer, text: str) -> dict[str, Any]:
    model, found = analyzer.model, parameters(analyzer.model)
    names, arrows = model.variables.names, equivalence_class(analyzer)
    return {
        "variables": Items(names),
        "inputs": analyzer.inputs,
        **{role: analyzer.role(role) for role in model.roles},
        "edges": Items(model.edges()),
        "potentials": Items(map(analyzer.names, model.potential_scopes())),
        "parameters": {
            "model": count(found.model),
            "full_joint": count(found.full_joint),
            "assumed_binary": bool(found.assumed_binary),
            "shared": count(found.shared),
        },
        "independences": Items(listings.independences(analyzer), most=_STATEMENTS_IN_JSON),
        "blankets": blankets.by_name(analyzer),
        "v_structures": Items(v_structures(analyzer.graph, names)),
        "moralization": moralization.data(analyzer, text),
        "equivalence_class": {
            "compelled": Items(arrows.compelled),
            "reversible": Items(arrows.reversible),
        },
    }
