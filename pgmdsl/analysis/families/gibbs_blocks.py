"""Which unobserved members a Gibbs sampler can update at once, by a rule on their indices."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from pgmdsl.analysis.families.common import number
from pgmdsl.analysis.gibbs_blocks import Colouring, Remainder, colourings
from pgmdsl.lifted.quotient import Relations
from pgmdsl.lifted.regions import equal
from pgmdsl.lifted.structure import Structure
from pgmdsl.lifted.tuples import Tuples, new_counter
from pgmdsl.program.families import Family
from pgmdsl.program.terms import Index, Term


class FamilyBlock(NamedTuple):
    terms: Sequence[Term]  # single variables, or else one term that stands for a family
    is_family: bool = False
    remainders: Sequence[Remainder] = ()
    shared: str = ""  # the index that its members have in common
    has_observed_kin: bool = False


def blocks(structure: Structure, chosen: Relations) -> list[FamilyBlock]:
    observed, found, singles = structure.role("observed"), list[FamilyBlock](), []
    for family, members in chosen.items():
        free = structure.minus(members, observed)
        if len(free) == 1 and not free[0].counters:
            singles += free
        elif free and number(structure, free) != 1:
            has_kin = bool(structure.among(structure.members[family], [0], observed))
            found += (
                b._replace(has_observed_kin=has_kin) for b in _by_rule(structure, family, free)
            )
    return found + _greedily(structure, singles)


def _linked(structure: Structure, ours: Sequence[Tuples], theirs: Sequence[Tuples]) -> list[Tuples]:
    """The pairs that the moral graph joins."""
    around = [each for kind in structure.surroundings(ours[0].families[0]) for each in kind]
    pairs = structure.among(structure.among(ours, [0], around), [1], theirs)
    return [piece for pair in pairs for piece in structure.distinct(pair, 0, 1)]


def _by_rule(structure: Structure, family: Family, free: list[Tuples]) -> Iterator[FamilyBlock]:
    letters: list[str] = []
    for place in range(len(family.tails)):
        letters.append(structure.letter(family, place))
        while letters[-1] in letters[:-1]:
            letters[-1] += "'"
    term = Term.of(family, (Index.of(new_counter(letter)) for letter in letters))
    linked = _linked(structure, free, free)
    for shared in (None, *range(len(letters))) if len(letters) > 1 else (None,):
        pairs = linked
        if shared is not None:
            pairs = structure.real(
                p.where(equal(*(m.key[shared] for m in p.members))) for p in linked
            )
        for rule in colourings(len(letters)):
            if all(_sets_apart(structure, rule, pair) for pair in pairs):
                sums = [[letters[place] for place in places] for places in rule.sums]
                for values in product(range(rule.modulus), repeat=len(sums)):
                    remainders = [Remainder(s, rule.modulus, n) for s, n in zip(sums, values)]
                    same = "" if shared is None else letters[shared]
                    yield FamilyBlock([term], True, remainders, same)
                return


def _sets_apart(structure: Structure, rule: Colouring, pair: Tuples) -> bool:
    one, other = pair.members
    for places in rule.sums:
        gap = Index(0)
        for place in places:
            gap = gap.plus(one.key[place]).plus(other.key[place], -1)
        offset, multiples = structure.valued(gap)
        if offset % rule.modulus and not any(times % rule.modulus for _, times in multiples):
            return True
    return False


def _greedily(structure: Structure, singles: list[Tuples]) -> list[FamilyBlock]:
    colours: list[list[Tuples]] = []
    for single in singles:
        room = (colour for colour in colours if not _linked(structure, [single], colour))
        if (colour := next(room, None)) is None:
            colours.append([single])
        else:
            colour.append(single)
    several = (colour for colour in colours if len(colour) > 1)
    return [FamilyBlock([each.members[0].term for each in colour]) for colour in several]
