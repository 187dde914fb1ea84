"""Listings of independences, by name, and whether one could finish."""

from collections.abc import Iterator, Sequence, Set
from itertools import chain, islice, repeat
from typing import Any

from pgmdsl.analysis.analyzer import Analyzer, QuestionError
from pgmdsl.analysis.statements import Independence, Names
from pgmdsl.graph.separation import independences as listing
from pgmdsl.graph.separation.colliders import count_edges
from pgmdsl.graph.separation.separators import minimal_separators
from pgmdsl.messages.wording import did_you_mean, figure

KINDS = {
    "minimal": "every pair that can be separated, with one minimal separator",
    "every-minimal": "every minimal separator of every pair",
    "local": "each variable from its non-descendants, given its parents",
    "pairwise": "each pair that is independent given all the other variables",
    "all": "every true statement about two single variables",
}

MOST_CANDIDATES = 10_000_000
_MOST_NAMES_LISTED = 300_000_000
_MOST_SEARCH_STEPS = 300_000_000
_SAMPLED_PAIRS = 40
_SAMPLING_STEPS = 400_000
_MOST_EDGES_FOR_CLIQUES = 1_000_000


def _population_or_sample(analyzer: Analyzer, testable: bool) -> tuple[Analyzer, Set[int], Names]:
    """What to ask, the variables that it must not name, and those that each statement is given."""
    if not testable:
        return analyzer, frozenset(), ()
    latent, selected = analyzer.model.latent, analyzer.model.roles["selected"]
    if not selected:
        return analyzer, latent, ()
    sample = Analyzer(analyzer.model)
    sample.graph = analyzer.graph.conditioned(selected)
    return sample, latent | selected, analyzer.role("selected")


def independences(
    analyzer: Analyzer, kind: str = "minimal", testable: bool = False
) -> Iterator[Independence]:
    if kind not in KINDS:
        raise QuestionError(f"there is no kind `{kind}`{did_you_mean(kind, list(KINDS))}")
    analyzer, hidden, selected = _population_or_sample(analyzer, testable)
    found = _of_kind(analyzer, kind, hidden)
    return (s._replace(given=s.given + selected) for s in found) if selected else found


def _of_kind(analyzer: Analyzer, kind: str, hidden: Set[int]) -> Iterator[Independence]:
    if kind == "minimal":
        return chain.from_iterable(_minimal(analyzer, hidden))
    if kind == "all":
        found = (sets for sets in candidates(analyzer, hidden) if analyzer.holds(*sets))
    else:
        listings = {"local": listing.local, "pairwise": listing.pairwise}
        found = (sets for sets in listings.get(kind, listing.every_minimal)(analyzer.graph, hidden))
    return (analyzer.statement(*sets) for sets in found)


def _minimal(analyzer: Analyzer, hidden: Set[int]) -> Iterator[Iterator[Independence]]:
    """There are half a million for a thousand variables, so they are made without Python calls."""
    names = analyzer.model.variables.names
    make: Any = tuple.__new__
    for node, others, separators in listing.separators_by_node(analyzer.graph, names, hidden):
        own, alone = repeat((names[node],)), zip(others)
        sides = (
            zip(own, alone, separators)
            if node in analyzer.graph.core
            else zip(alone, own, separators)
        )
        yield map(make, repeat(Independence), sides)


def joined(analyzer: Analyzer, testable: bool = False) -> Iterator[Independence]:
    """The minimal listing, with the pairs that share a side and a separator as one statement."""
    analyzer, hidden, selected = _population_or_sample(analyzer, testable)
    names = analyzer.model.variables.names
    for node, others, separators in listing.separators_by_node(analyzer.graph, names, hidden):
        groups: dict[Names, list[str]] = {}
        for other, separator in zip(others, separators):
            groups.setdefault(separator, []).append(other)
        for separator, members in groups.items():
            yield Independence((names[node],), tuple(members), separator + selected)


def candidates(
    analyzer: Analyzer, hidden: Set[int], early_pairs: Sequence[tuple[int, int]] = ()
) -> Iterator[listing.Statement]:
    """Every statement about two variables that might hold; likely ones first if they are many."""
    if count_candidates(analyzer, hidden) <= MOST_CANDIDATES:
        return listing.candidates(analyzer.graph, hidden)
    return listing.likely_candidates(analyzer.graph, hidden, early_pairs)


def count_separable(analyzer: Analyzer) -> int:
    size = analyzer.graph.size
    return size * (size - 1) // 2 - count_edges(analyzer.graph)


def count_pairwise(analyzer: Analyzer) -> int:
    size = analyzer.graph.size
    return size * (size - 1) // 2 - count_edges(analyzer.graph.moral)


def count_candidates(analyzer: Analyzer, hidden: Set[int] = frozenset()) -> int:
    visible = analyzer.graph.size - len(hidden)
    return min(count_separable(analyzer), visible * (visible - 1) // 2) << max(visible - 2, 0)


def refuse_endless(analyzer: Analyzer, kind: str, testable: bool = False) -> None:
    """Raises if the whole listing could not be written in reasonable time."""
    analyzer, hidden, _ = _population_or_sample(analyzer, testable)
    size, pairs = analyzer.graph.size, count_separable(analyzer)
    if kind == "all":
        count = count_candidates(analyzer, hidden)
        problem = count > MOST_CANDIDATES and f"there are {figure(count)} statements to try"
    elif kind == "every-minimal" and pairs * size <= _MOST_SEARCH_STEPS:
        count = _sample_separators(analyzer, hidden, pairs)
        is_endless = count * size > _MOST_SEARCH_STEPS
        problem = is_endless and f"a sample of pairs suggests at least {figure(count)} statements"
    else:
        names = pairs * (3 if kind == "minimal" else 1 if kind == "local" else size)
        problem = names > _MOST_NAMES_LISTED and f"there are {figure(pairs)} pairs to go through"
    if problem:
        raise endless(problem)


def endless(problem: str) -> QuestionError:
    return QuestionError(f"this listing could not finish: {problem}; use --limit N for the first N")


def _sample_separators(analyzer: Analyzer, hidden: Set[int], pairs: int) -> int:
    """How many minimal separators all the pairs have, judging by an even sample."""
    graph = analyzer.graph
    stride = max(pairs // _SAMPLED_PAIRS, 1) | 1
    sample = list(islice(listing.separable_pairs(graph, hidden), stride // 2, None, stride))
    left, found = _SAMPLING_STEPS // max(graph.size, 1), 0
    for done, (first, second) in enumerate(sample, 1):
        count = sum(1 for _ in islice(minimal_separators(graph, [first], [second], hidden), left))
        left, found = left - count, found + count
        if not left:
            # One pair with this many separators is the foot of an exponential.
            return max(found * pairs // done, _MOST_SEARCH_STEPS // graph.size * (count > 2000) + 1)
    return found * pairs // max(len(sample), 1)


def maximal_cliques(analyzer: Analyzer) -> Iterator[Names] | None:
    """Of an undirected model; None if it has too many edges to search."""
    import networkx

    graph = analyzer.graph
    if count_edges(graph) > _MOST_EDGES_FOR_CLIQUES:
        return None
    skeleton = networkx.from_dict_of_lists({v: graph.neighbours(v) for v in range(graph.size)})
    cliques = map(sorted, networkx.find_cliques(skeleton))
    return map(analyzer.names, chain(sorted(islice(cliques, 100_000)), cliques))
