"""Questions that name a definition, which are answered on the graph that has it as a node.

A definition whose arguments are all given counts as given. That is D-separation: Geiger, Verma and
Pearl (1990), "Identifying independence in Bayesian networks".
"""

from collections.abc import Collection

from pgmdsl.ground.factorization import Factorization

Sets = tuple[Collection[int], Collection[int], Collection[int]]


def with_determined(model: Factorization, sets: Sets) -> Sets:
    """What the given variables determine is given too, and so leaves the two sides."""
    if not model.definitions:
        return sets
    xs, ys, given = sets
    known = dict.fromkeys(given)
    for variable in model.definitions:
        if all(parent in known for parent in model.parents[variable]):
            known[variable] = None
    return [v for v in xs if v not in known], [v for v in ys if v not in known], list(known)
