"""Unrolls a program that has open sizes, and seeks its faults at every size."""

from pgmdsl import proofs
from pgmdsl.diagnostics import Diagnostic
from pgmdsl.ground.example_sizes import cost, example_sizes, scaled
from pgmdsl.ground.factorization import Built
from pgmdsl.ground.findings import Cycle, Duplicate
from pgmdsl.ground.unrolling import unroll
from pgmdsl.program.findings import Undefined
from pgmdsl.program.program import Program

_MOST_COST_OF_A_GUESS = 100_000


def unroll_open(program: Program) -> Built:
    """At the smallest sizes found that have a fault, or else at example sizes."""
    examples = example_sizes(program)
    built = unroll(program, examples)
    if program.structural:
        return built
    suspects: list[dict[str, int]] = []
    is_clear = False
    if proofs.is_available():
        from pgmdsl.proofs import faults

        suspects, is_clear = faults.suspects(program)
    for sizes in suspects:
        if _is_broken(faulty := unroll(program, sizes)):
            return faulty
    larger = scaled(program, examples, 3)
    if (built.structural or not is_clear) and cost(program, larger) < _MOST_COST_OF_A_GUESS:
        other = unroll(program, larger)
        if not built.structural and _is_broken(other):
            return other
        if is_clear and not other.structural:  # the examples were too small to make sense
            built = other
    built.model.is_sound_at_every_size = is_clear
    return built


def _is_broken(built: Built) -> bool:
    """A left-hand side or a repeated argument that is wrong at one size only rules that one out."""
    return any(
        isinstance(finding, Cycle | Duplicate | Undefined)
        or (isinstance(finding, Diagnostic) and finding.code != "joint-mismatch")
        for finding in built.structural
    )
