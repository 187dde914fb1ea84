"""A program's variables and edges as sets of indices, so that no loop is ever run."""

from pgmdsl.program.program import Program, SymbolicFactor

_MOST_FACTORS = 300  # a longer file has written most of its members out already


def has_loops(program: Program) -> bool:
    """Whether any factor stands for several, or names several variables at once."""
    return any(
        factor.counters or any(a.term.is_slice and not a.is_fixed for a in factor.arguments)
        for factor in program.factors
        if isinstance(factor, SymbolicFactor)
    )


def is_short(program: Program) -> bool:
    return len(program.factors) <= _MOST_FACTORS


def is_worth_lifting(program: Program) -> bool:
    return is_short(program) and has_loops(program)
