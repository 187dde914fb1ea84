"""Shows that a program has no structural error at its sizes, without unrolling it.

This only ever vouches for a program. Where it cannot, unrolling finds the error and words it.
"""

from collections.abc import Sequence
from itertools import combinations

from pgmdsl.diagnostics import Fault
from pgmdsl.lifted.quotient import Quotient
from pgmdsl.lifted.regions import MustUnroll, at_most, equal
from pgmdsl.lifted.states import declarations, number_of_states
from pgmdsl.lifted.structure import Structure
from pgmdsl.lifted.tuples import Tuples
from pgmdsl.program.families import Family
from pgmdsl.program.program import Argument, Counters, Joint, SymbolicFactor
from pgmdsl.program.terms import Index, Stretch, Term, needed


def is_surely_sound(structure: Structure) -> bool:
    program = structure.program
    if program.structural or any(factor.rows is not None for factor in structure.written):
        return False
    try:
        checks = _Checks(structure)
        return (
            checks.has_one_conditional_each()
            and all(map(checks.names_what_exists, structure.written))
            and not any(map(checks.repeats_an_argument, structure.written))
            and _is_acyclic(structure, [arrows.pairs for arrows in structure.arrows])
            and checks.declarations_agree()
            and all(map(checks.joint_matches, program.joints))
        )
    except (MustUnroll, Fault):
        return False


class _Checks:
    def __init__(self, structure: Structure) -> None:
        self.structure = structure
        self.inputs = [
            (fixed, members.keep(1))
            for fixed in structure.program.inputs
            for members in structure.real([structure.cells(fixed.term, fixed.counters)])
        ]
        self.whole_inputs = {f.term.stem for f, _ in self.inputs if not f.term.positions}

    def has_one_conditional_each(self) -> bool:
        structure, seen = self.structure, list[Tuples]()
        for factor in structure.written:
            for argument in factor.arguments[: factor.heads]:
                cells = structure.real([structure.cells(argument.term, factor.counters)])
                owners = [each.keep(1, 0) for each in cells]
                if structure.pairs(owners, owners) or structure.among(cells, [1], seen):
                    return False
                seen += (each.keep(1) for each in cells)
        declared = [members for fixed, members in self.inputs if fixed.is_declared]
        return not structure.among(declared, [0], seen)

    def names_what_exists(self, factor: SymbolicFactor) -> bool:
        return all(self._exists(a, factor.counters) for a in factor.arguments if not a.defines)

    def _exists(self, argument: Argument, counters: Counters) -> bool:
        structure, term = self.structure, argument.term
        if term.stem in self.whole_inputs or (argument.is_fixed and term.is_open):
            return True
        if not term.is_open:
            named = structure.real([structure.cells(term, counters).keep(1)])
            return structure.covers(structure.everyone + [each for _, each in self.inputs], named)
        if not any(isinstance(position, Index) for position in term.positions):
            return True
        row = Term(
            tuple(Stretch() if isinstance(p, Stretch) else p for p in term.parts), term.primes
        )
        matched = [each.keep(0) for each in structure.random_cells(row, counters)]
        return structure.covers(matched, structure.real([structure.instances(counters)]))

    def repeats_an_argument(self, factor: SymbolicFactor) -> bool:
        """Or has a head among its parents."""
        structure = self.structure
        arguments = [(n, a) for n, a in enumerate(factor.arguments) if not a.is_fixed]
        for (first, one), (_, other) in combinations(arguments, 2):
            is_mistake = first < factor.heads or (one.is_listed and other.is_listed)
            if is_mistake and one.term.family == other.term.family:
                ours, theirs = (
                    structure.random_cells(a.term, factor.counters) for a in (one, other)
                )
                if structure.among(ours, [0, 1], theirs):
                    return True
        return False

    def declarations_agree(self) -> bool:
        structure = self.structure
        domains: list[tuple[object, Term, list[Tuples]]] = []
        for declared in declarations(structure.program):
            for argument in declared.variables:
                term, counters = argument.term, needed(declared.counters, argument.term.counters())
                named = structure.named(term, counters)
                is_allowed = named or declared.keyword in ("var", "latent", "observed")
                if not is_allowed or not self._exists(argument, counters):
                    return False
                if declared.keyword == "var":
                    number = number_of_states(structure, declared)
                    is_listed_once = len(set(declared.states)) == len(declared.states)
                    if not is_listed_once or (number and structure.at_large(number) < 1):
                        return False
                    domains.append(((number, tuple(declared.states)), term, named))
        for (one, term, ours), (other, their_term, theirs) in combinations(domains, 2):
            may_be_fixed = term.stem in structure.input_stems
            is_rival = one != other and term.stem == their_term.stem
            if is_rival and (may_be_fixed or structure.among(ours, [0], theirs)):
                return False
        return not structure.among(structure.role("latent"), [0], structure.role("observed"))

    def joint_matches(self, joint: Joint) -> bool:
        structure = self.structure
        right = [f for f in structure.factors if joint.has_on_right(f.written)]
        heads = [each.keep(1) for factor in right for each in factor.side(is_head=True)]
        defined = [each.keep(1) for factor in right for each in factor.side(bool(factor.heads))]
        sides = [*joint.given, *joint.variables]
        if not all(self._exists(a, needed(joint.counters, a.term.counters())) for a in sides):
            return False
        given = [each for a in joint.given for each in structure.named(a.term, joint.counters)]
        if given and not (joint.is_proportional and structure.covers(heads, given)):
            return False
        if joint.rest and not joint.variables:
            conditionals = [each.keep(1) for f in structure.factors for each in f.side(True)]
            return not structure.among(structure.minus(defined, heads), [0], conditionals)
        listed: list[Tuples] = []
        for argument in joint.variables:
            named = structure.named(argument.term, joint.counters)
            if not named or structure.among(named, [0], listed + given):
                return False
            listed += named
        return structure.covers(defined, listed) and structure.covers(listed + given, defined)


def direction(structure: Structure, arrows: Sequence[Tuples], place: int) -> int | None:
    """1 if no arrow lowers an index, -1 if none raises it, and 0 if all keep it; else None."""
    if any(place >= len(member.key) for pairs in arrows for member in pairs.members):
        return None
    ends = [(p.region, p.members[1].key[place], p.members[0].key[place]) for p in arrows]
    never_falls = all(structure.implies(r, at_most(tail, head)) for r, tail, head in ends)
    never_rises = all(structure.implies(r, at_most(head, tail)) for r, tail, head in ends)
    if never_falls and never_rises:
        return 0
    return 1 if never_falls else -1 if never_rises else None


def _is_acyclic(structure: Structure, arrows: Sequence[Tuples]) -> bool:
    """If an index only moves one way along some arrows, no cycle uses those on which it moves."""
    quotient = Quotient(structure.members, (pairs.families for pairs in arrows))
    recurrent = (set(group.families) for group in quotient.groups if group.is_recurrent)
    return all(_has_progress(structure, families, arrows) for families in recurrent)


def _has_progress(structure: Structure, families: set[Family], arrows: Sequence[Tuples]) -> bool:
    inside = [pairs for pairs in arrows if families.issuperset(pairs.families)]
    for place in range(min(len(family.tails) for family in families)):
        if direction(structure, inside, place):
            level = (p.where(equal(*(m.key[place] for m in p.members))) for p in inside)
            return _is_acyclic(structure, structure.real(level))
    return False
