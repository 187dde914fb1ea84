"""The short way for factors on bare names, which are nearly all of a large written-out model.

A plain factor goes into the program as it is only where each name can mean nothing but itself.
"""

import re

from pgmdsl.program.families import split_name
from pgmdsl.program.program import Known
from pgmdsl.program.resolver.outline import Outline, Placed
from pgmdsl.program.vocabulary import FUNCTIONS, PROBABILITIES, is_conditional
from pgmdsl.syntax import tree


class ShortWay:
    def __init__(self, outline: Outline, known: Known) -> None:
        self._outline, self._known = outline, known
        self._sizes = {*known.sizes, *known.open, *known.derived}
        self._potentials_are_plain: bool | None = None

    def admit(self, factor: tree.PlainFactor) -> bool:
        """Whether it may take the short way. If so, its variables are defined."""
        function, heads, parents, text, _ = factor
        if self._sizes and not self._sizes.isdisjoint(re.split(r"[(,|_) ]", text)):
            return False
        if function in PROBABILITIES or is_conditional(function, bool(parents)):
            if len(heads) > 1 or function in FUNCTIONS:
                return False
        elif parents or len(set(heads)) < len(heads) or not self._has_only_plain_potentials():
            return False
        for name in heads:
            if "_" in name:
                self._known.random.add(split_name(name)[0])
            else:
                self._known.random.single.add(name)
        return True

    def _has_only_plain_potentials(self) -> bool:
        """What a potential's argument means depends on the whole file, unless all is plain."""
        if self._potentials_are_plain is None:
            outline = self._outline
            factors = [each for each in outline.factors if isinstance(each, tree.PlainFactor)]
            names = {name for factor in factors for name in factor.before_bar}
            families = {split_name(name)[0] for name in names if "_" in name}
            stems = {family.stem for family in families}
            functions = {factor.function for factor in factors} - PROBABILITIES
            self._potentials_are_plain = (
                len(factors) == len(outline.factors)
                and not any(
                    isinstance(d, Placed) and d.part.keyword == "input"
                    for d in outline.declarations
                )
                and len(stems) == len(families)
                and not any(family.tails and family.stem in names for family in families)
                and (names | stems).isdisjoint(word for s in stems for word in s.split("_")[1:])
                and functions.isdisjoint(FUNCTIONS | names | stems)
            )
        return self._potentials_are_plain


def has_known_parents(factor: tree.PlainFactor, known: Known) -> bool:
    single, parents = known.random.single, factor.after_bar
    are_known = single.issuperset(parents) or all(split_name(p)[0] in known.random for p in parents)
    return are_known and (len(parents) < 2 or len(set(parents)) == len(parents))


def indexed_stems(outline: Outline) -> set[str]:
    """The names that have an index somewhere, not counting a size after an underscore."""
    found = set()
    for factor in outline.factors:
        if isinstance(factor, tree.PlainFactor):
            families = (split_name(name)[0] for name in factor.before_bar + factor.after_bar)
            found |= {family.stem for family in families if family.tails}
            continue
        letters = {each.counter.name for each in factor.ranges} | set("0123456789")
        for item in tree.walk(*factor.part.items):
            if isinstance(item, tree.Reference) and (stem := _stem_if_indexed(item, letters)):
                found.add(stem)
    return found


def _stem_if_indexed(reference: tree.Reference, letters: set[str]) -> str:
    stem = reference.name
    for script in reference.scripts:
        if script.sign == "[" or (script.sign == "^" and not script.is_bare):
            return stem
        stem += "'" if script.sign == "'" else ""
        for item in script.items if script.sign == "_" else ():
            word = item.name if isinstance(item, tree.Reference) else "0"
            if word in letters or letters.issuperset(word):
                return stem
            stem += f"_{word}"
    return ""
