"""What to control for to estimate an effect, by name. Arrows are read as causes."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice, permutations, product
from math import factorial
from typing import NamedTuple

from pgmdsl.analysis.analyzer import Analyzer, QuestionError, Result
from pgmdsl.analysis.evidence import Path, named_path
from pgmdsl.analysis.statements import Names
from pgmdsl.graph.adjustment import Effect
from pgmdsl.graph.graph import Graph, Scope
from pgmdsl.model.factors import Factor, flatten
from pgmdsl.model.notation import quote

_MOST_ORDERS = 720
_MOST_SETS_COMPARED = 200


class Instrument(NamedTuple):
    variable: str
    given: Names


class Proposal(NamedTuple):
    """The verdict on a proposed set. True as a condition when the set is valid."""

    given: Names
    forbidden: Names  # on a causal path, or affected by something on one
    latent: Names
    biasing_path: Path | None
    is_opened: bool  # the path is closed until the set is given

    def __bool__(self) -> bool:
        return not (self.forbidden or self.latent or self.biasing_path)


class Adjustment(Result):
    """True as a condition when some set will do, even if it is the empty one."""

    def __init__(
        self,
        analyzer: Analyzer,
        x: str | Iterable[str] | None = None,
        y: str | Iterable[str] | None = None,
        direct: bool = False,
    ) -> None:
        self._analyzer, model = analyzer, analyzer.model
        if model.potentials:
            raise QuestionError("adjustment reads arrows as causes, and this model has potentials")
        if selected := model.roles["selected"]:
            raise QuestionError(
                f"the sample is selected on {model.name(min(selected))}, and adjustment under "
                "selection is not supported; for the whole population, remove that mark"
            )
        x = analyzer.names(sorted(model.roles["exposure"])) if x is None else x
        y = analyzer.names(sorted(model.roles["outcome"])) if y is None else y
        if not x or not y:
            raise QuestionError("name an exposure and an outcome: the file does not mark them")
        xs, ys, _ = analyzer.sets(x, y, ())
        if hidden := model.latent.intersection([*xs, *ys]):
            raise QuestionError(
                f"{model.name(min(hidden))} is latent, so no effect can be estimated"
            )
        self._effect = Effect(analyzer.graph, set(xs), set(ys), model.latent, direct)
        self._joint_heads = self._relevant_joint_heads()
        self._refuse_if_order_matters(_first_sets)

    @property
    def exposure(self) -> Names:
        return self._analyzer.names(sorted(self._effect.xs))

    @property
    def outcome(self) -> Names:
        return self._analyzer.names(sorted(self._effect.ys))

    @property
    def direct(self) -> bool:
        return self._effect.direct

    def sets(self) -> Iterator[Names]:
        """The minimal ones. An empty tuple among them means: control for nothing."""
        return map(self._analyzer.names, self._effect.minimal_sets())

    @cached_property
    def is_possible(self) -> bool:
        return next(self._effect.minimal_sets(), None) is not None

    def __bool__(self) -> bool:
        return self.is_possible

    @property
    def has_causal_path(self) -> bool:
        return bool(self._effect.on_causal_paths)

    @cached_property
    def optimal(self) -> Names | None:
        """The valid set with the least variance, where the graph proves one best."""
        answers = [effect.optimal_set() for effect in self._readings()]
        is_agreed = answers[0] is not None and answers.count(answers[0]) == len(answers)
        return self._analyzer.names(answers[0] or ()) if is_agreed else None

    def check(self, given: str | Iterable[str]) -> Proposal:
        analyzer, effect = self._analyzer, self._effect
        chosen = set(analyzer.sets(self.exposure, self.outcome, given)[2])
        self._refuse_if_order_matters(
            lambda e: not (chosen & e.forbidden or e.biasing_path(chosen))
        )
        path = effect.biasing_path(chosen)
        named = path and named_path(analyzer, effect.back_door, path, chosen)
        is_opened = bool(named and any(step.role == "collider" for step in named.steps))
        parts = chosen, chosen & effect.forbidden, chosen & analyzer.model.latent
        names, forbidden, latent = (analyzer.names(sorted(part)) for part in parts)
        return Proposal(names, forbidden, latent, named or None, is_opened)

    def unblockable_path(self) -> Path | None:
        """When no set will do: a path left open by controlling for all that could help."""
        effect = self._effect
        usable = effect.back_door.ancestors(effect.xs | effect.ys)
        usable -= effect.forbidden | effect.hidden | effect.xs | effect.ys
        path = effect.biasing_path(usable)
        return named_path(self._analyzer, effect.back_door, path, usable) if path else None

    @cached_property
    def instruments(self) -> tuple[Instrument, ...]:
        if not self._has_alternatives:
            return ()
        name, names = self._analyzer.name, self._analyzer.names
        return tuple(Instrument(name(v), names(given)) for v, given in self._effect.instruments())

    @cached_property
    def front_door(self) -> Names | None:
        found = self._effect.front_door_set() if self._has_alternatives else None
        return None if found is None else self._analyzer.names(found)

    @property
    def _has_alternatives(self) -> bool:
        is_single = len(self.exposure) == len(self.outcome) == 1
        return is_single and self.has_causal_path and not self.direct and not self._joint_heads

    def _relevant_joint_heads(self) -> list[tuple[Factor, Scope, Scope]]:
        """Factors with several heads that lie between exposure and outcome, or hold either."""
        effect, graph = self._effect, self._analyzer.graph
        between = graph.descendants(effect.xs) & graph.ancestors(effect.xs | effect.ys) | effect.ys
        return [
            (factor, heads, parents)
            for factor in self._analyzer.model.factors
            if factor.heads > 1 or factor.is_ragged
            for heads, parents in zip(
                flatten(factor.columns[: factor.heads], factor.is_ragged),
                flatten(factor.columns[factor.heads :], factor.is_ragged),
            )
            if len(heads) > 1 and not between.isdisjoint(heads)
        ]

    def _readings(self) -> Iterator[Effect]:
        """The effect, for each order of those heads."""
        effect, orders = self._effect, 1
        if not self._joint_heads:
            yield effect
            return
        for factor, heads, _ in self._joint_heads:
            if (orders := orders * factorial(min(len(heads), 10))) > _MOST_ORDERS:
                raise self._order_matters(factor)
        for choice in product(*(permutations(heads) for _, heads, _ in self._joint_heads)):
            parents = list(effect.graph.parents)
            for order, (_, _, above) in zip(choice, self._joint_heads):
                for place, head in enumerate(order):
                    parents[head] = order[:place] + above
            yield Effect(Graph(parents), effect.xs, effect.ys, effect.hidden, effect.direct)

    def _refuse_if_order_matters(self, answer: Callable[[Effect], object]) -> None:
        if self._joint_heads and len(set(map(answer, self._readings()))) > 1:
            raise self._order_matters(self._joint_heads[0][0])

    def _order_matters(self, factor: Factor) -> QuestionError:
        return QuestionError(
            f"{self._analyzer.notation.factor(factor)} does not say which of its heads causes "
            "which, and that could change the answer; write a conditional for each"
        )

    def __str__(self) -> str:
        shown = [f"{{{', '.join(map(quote, names))}}}" for names in islice(self.sets(), 10)]
        if not shown:
            return "no set will do"
        return "control for nothing" if shown == ["{}"] else f"control for {' or '.join(shown)}"


def _first_sets(effect: Effect) -> object:
    """Equal for two effects only if they are known to have the same minimal sets."""
    sets = list(islice(effect.minimal_sets(), _MOST_SETS_COMPARED))
    return frozenset(map(tuple, sets)) if len(sets) < _MOST_SETS_COMPARED else object()
