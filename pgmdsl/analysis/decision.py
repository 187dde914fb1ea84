"""Decides a claim over its whole range: every size, and every value of its indices.

Only a proof, or a search that leaves nothing out, makes a claim hold. An open path is believed
when it is seen in the unrolled model, or when a closure is exact.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import groupby, islice
from typing import TYPE_CHECKING, Literal, NamedTuple

from pgmdsl import proofs
from pgmdsl.analysis.analyzer import Analyzer
from pgmdsl.analysis.trials import Case, Trials, ascending, case_of, models_of
from pgmdsl.diagnostics import Fault
from pgmdsl.ground.claims import MOST_WORK_UNROLLED, attempts, pass_at, unroll_claim
from pgmdsl.ground.example_sizes import scaled
from pgmdsl.ground.factorization import Assertion, Pass
from pgmdsl.ground.free_indices import are_bounded, assignments
from pgmdsl.ground.members import Members
from pgmdsl.messages import reading as messages
from pgmdsl.program.findings import Missing
from pgmdsl.program.program import SymbolicClaim
from pgmdsl.program.terms import Index, Sizes

if TYPE_CHECKING:
    from pgmdsl.proofs.prover import Choice, Prover

# "unchecked": it is not proved that the model has no fault at some size. "loose": the closure
# has paths that no unrolled model showed. "no-set": a search for a separator gave up.
Obstacle = Literal["no-library", "unchecked", "steps", "loose", "no-set"]

_STEPS_AT_A_GLANCE = 5_000
_STEPS_TO_SHRINK = 100_000
_STEPS_TO_SEARCH = 400_000
_STEPS_TO_LIST = 4_000_000


class Decision(NamedTuple):
    claim: SymbolicClaim
    holds: bool | None  # counting its `not`; None if it is undecided
    case: Case | None  # one that decides it, or else one that illustrates it
    least: Mapping[str, int] = {}  # where the model's range starts, for each open size
    widened: Sequence[Index] = ()  # the indices that are not affine, where a proof was tried
    obstacle: Obstacle | None = None  # why it is undecided
    tried: Sequence[Sizes] = ()  # and the sizes at which no path was open
    is_vacuous: bool = False  # its loops never run, or a side is empty in every pass

    @property
    def is_independent(self) -> bool:
        return self.holds is not None and self.holds != self.claim.is_negated


def decide(analyzer: Analyzer, assertion: Assertion) -> Decision:
    """Raises Fault or Missing for a claim that has no meaning in the model."""
    claim = assertion.claim
    if assertion.passes is not None:
        return _by_passes(analyzer, claim, assertion.passes)
    return _Decider(analyzer, claim).run()


def _by_passes(analyzer: Analyzer, claim: SymbolicClaim, passes: Iterable[Pass]) -> Decision:
    """`not` applies to each pass of the written loops, with all the free indices in it."""
    holds = analyzer.holds_in_moral if claim.in_moral else analyzer.holds
    telling = None
    for _, same in groupby(passes, lambda each: each.indices[: len(claim.counters)]):
        first = None
        for each in same:
            first = first or each
            if not all(holds(*sets) for sets in each.statements):
                first, is_open = each, True
                break
        else:
            is_open = False
        assert first
        if is_open != claim.is_negated:
            return Decision(claim, False, case_of(analyzer, claim, first))
        telling = telling or first
    return Decision(
        claim, True, telling and case_of(analyzer, claim, telling), is_vacuous=not telling
    )


class _Decider:
    def __init__(self, analyzer: Analyzer, claim: SymbolicClaim) -> None:
        self.analyzer, self.model, self.claim = analyzer, analyzer.model, claim
        self.models = models_of(analyzer)
        self.trials = Trials(self.models, claim)
        self.is_open = bool(self.models.open)
        self.is_shrunk = self.model.is_shrunk
        self.prover: Prover | None = None
        self.obstacle: Obstacle = "no-library"

    def run(self) -> Decision:
        claim = self.claim
        is_listable = not self.is_open and are_bounded(claim)
        work = len(self.model.variables) ** (1 + len(claim.counters) + len(claim.free))
        is_cheap = is_listable and not self.is_shrunk and work <= MOST_WORK_UNROLLED
        if is_cheap or (is_listable and not self.model.program):
            return self._by_listing(self.analyzer)
        if found := self._each_pass_open() if claim.is_negated and claim.counters else self._all():
            return found
        if is_listable and (whole := self.models.at({})):
            return self._by_listing(whole)
        return self._decision(None, None)._replace(obstacle=self.obstacle, tried=self.trials.tried)

    def _decision(self, holds: bool | None, case: Case | None) -> Decision:
        widened = self.prover.widened if self.prover else ()
        return Decision(self.claim, holds, case, self.models.least, widened)

    def _verdict(self, is_separated: bool, case: Case | None) -> Decision:
        return self._decision(is_separated != self.claim.is_negated, case)

    def _by_listing(self, analyzer: Analyzer) -> Decision:
        claim, model = self.claim, analyzer.model
        if not claim.free:
            passes = unroll_claim(claim, model.constants, Members(model.variables, model.inputs))
            return _by_passes(analyzer, claim, passes)
        found = _by_passes(analyzer, claim, filter(None, self._within_limit(analyzer)))
        if not found.case:
            raise self._no_range()
        return found

    def _within_limit(self, analyzer: Analyzer) -> Iterable[Pass | None]:
        for number, found in enumerate(attempts(self.claim, analyzer.model)):
            if number * (60 + analyzer.graph.size // 50) > _STEPS_TO_LIST:
                raise messages.TOO_MANY_PASSES.at(self.claim.span)
            yield found

    def _start_proof(self) -> bool:
        """Whether the claim says anything. Raises OutOfSteps."""
        from pgmdsl.proofs.prover import Prover

        self.obstacle = "steps"
        prover = self.prover = Prover(self.models.program, self.claim, self.models.least)
        is_strict = not self.is_open and not self.claim.free
        for choice in prover.ill_formed() if is_strict else ():
            self._refuse(choice)
        if not prover.in_range(1):
            if not is_strict:
                raise self._no_range()
            return False
        return True

    def _refuse(self, choice: Choice) -> None:
        """Where every size has a value, a loop must not name a member that does not exist."""
        if whole := self.models.at({}):
            model = whole.model
            pass_at(self.claim, model, Members(model.variables, model.inputs), choice.indices)
        elif self.prover and not self.prover.widened:
            raise messages.ILL_FORMED.at(self.claim.span)
        raise proofs.OutOfSteps  # widening made it look so, and only unrolling can tell

    def _no_range(self) -> Fault:
        """With what is wrong in the first case, in the model at hand."""
        model, claim = self.model, self.claim
        try:
            for indices in islice(assignments(claim, model), 1):
                pass_at(claim, model, Members(model.variables, model.inputs), indices)
        except Missing as missing:
            name = self.analyzer.notation.name(missing.name)
            return messages.NO_RANGE_WITHOUT.at(claim.span, name=name)
        except Fault as fault:
            return messages.NO_RANGE_BECAUSE.at(claim.span, fault=fault)
        return messages.NO_RANGE.at(claim.span)

    def _all(self) -> Decision | None:
        """Whether the sets are separated throughout the claim's range."""
        trials, examples = self.trials, self.model.examples
        lowest = dict.fromkeys(self.models.open, 1)
        if not self.is_shrunk and (seen := trials.counterexample([examples], _STEPS_AT_A_GLANCE)):
            return self._verdict(False, self._smaller(seen, lowest))
        if proofs.is_available() and self.model.program:
            with suppress(proofs.OutOfSteps):
                if not self._start_proof():
                    return Decision(self.claim, True, None, is_vacuous=True)
                assert self.prover
                lowest = self.prover.lowest_sizes()
                if found := self._by_proof(self.prover, lowest):
                    return found
        if not self.is_open and are_bounded(self.claim):
            return None
        seen = trials.counterexample(ascending(lowest), _STEPS_TO_SEARCH)
        if not seen and not self.is_shrunk:
            larger = (scaled(self.models.program, examples, times) for times in (2, 3, 5, 10))
            seen = trials.counterexample(larger, _STEPS_TO_SEARCH)
        return seen and self._verdict(False, seen)

    def _smaller(self, seen: Case, lowest: Mapping[str, int]) -> Case:
        if not self.is_open:
            return seen
        return self.trials.counterexample(ascending(lowest), _STEPS_TO_SHRINK) or seen

    def _by_proof(self, prover: Prover, lowest: Mapping[str, int]) -> Decision | None:
        if not prover.folds():
            steps = _STEPS_TO_SHRINK // 4 if self.is_open else 0
            if seen := self.trials.counterexample(ascending(lowest), steps):
                return self._verdict(False, seen)
            choices, is_exact = prover.doubts()
            if choices and is_exact and self.is_shrunk and not self.is_open:
                return self._verdict(False, self._illustration(False, choices))
            for choice in choices:
                if (seen := self.trials.at(*choice)) and not seen.is_separated:
                    return self._verdict(False, seen)
                if self.models.steps(choice.sizes) > _STEPS_TO_SEARCH:
                    break
            if choices:
                self.obstacle = "loose"
                return None
        if not self.model.is_sound_at_every_size:
            self.obstacle = "unchecked"
            return None
        choices = [] if self.trials.holding else prover.in_range()
        case = self.trials.holding or self._illustration(True, choices)
        if not case and (prover.widened or self.models.steps(choices[0].sizes) < _STEPS_TO_SEARCH):
            self.obstacle = "loose"  # it may say nothing at any size that makes sense
            return None
        return self._verdict(not case or case.is_separated, case)

    def _illustration(self, is_separated: bool, choices: Sequence[Choice]) -> Case | None:
        """A case with a verdict that is known already, as small as can be found."""
        if self.is_shrunk:
            examples = self.model.examples
            small = [examples], ascending(dict.fromkeys(examples, 1))
            for sizes in small:
                for case in self.trials.cases(sizes, _STEPS_TO_SHRINK):
                    if case.is_separated == is_separated:
                        return case
        for choice in choices:
            if found := self.trials.at(*choice):
                return found
            if self.models.steps(choice.sizes) > _STEPS_TO_SEARCH:
                break
        return None

    def _each_pass_open(self) -> Decision | None:
        """For `assert not` in a loop: whether each pass has an open path at some size."""
        if proofs.is_available() and self.model.program:
            with suppress(proofs.OutOfSteps):
                if not self._start_proof():
                    return Decision(self.claim, True, None, is_vacuous=True)
                assert self.prover
                closed, is_exact = self.prover.closed_passes()
                if closed and (case := self._illustration(True, closed)):
                    return self._decision(False, case)
                if is_exact:
                    seen = self.trials.counterexample([self.model.examples], _STEPS_TO_SHRINK)
                    return self._decision(not closed, None if closed else seen)
                self.obstacle = "loose"
        if self.is_open and not self.is_shrunk:
            found = _by_passes(
                self.analyzer, self.claim, filter(None, self._within_limit(self.analyzer))
            )
            if found.holds and found.case:
                return self._decision(True, found.case)
        return None
