"""Reads `x(k+1) = A x(k)` and `Y(1) = …`, whose indices stand in round brackets."""

from collections.abc import Sequence, Set

from pgmdsl.program.forms.written import Placed, offset_of
from pgmdsl.program.vocabulary import DENSITIES, FUNCTIONS, is_distribution
from pgmdsl.syntax import tree

_LETTERS = frozenset("ijknt")


def with_subscripts(formulas: Sequence[Placed[tree.Formula]]) -> list[Placed[tree.Formula]]:
    """A file has them if a left side has one. Then so has each name with the same letter."""
    lefts = (each.part.sides[0] for each in formulas if each.part.signs)
    heads = [side.items[0] for side in lefts if isinstance(side, tree.Side)]
    found = [
        (head.function.name, i) for head in heads if type(head) is tree.Call for i in _index(head)
    ]
    if not found:
        return list(formulas)
    names, letters = {name for name, _ in found}, {letter for _, letter in found if letter}
    return [each._replace(part=_changed(each.part, names, letters)) for each in formulas]


def _index(call: tree.Call) -> list[str]:
    """The letter of its one argument, which for a number is empty; nothing if that is no index."""
    name, items = call.function.name, call.arguments.items
    is_function = name in DENSITIES or name in FUNCTIONS or is_distribution(name)
    letter = offset_of(items[0])[0] if len(items) == 1 and not is_function else None
    return [letter] if letter == "" or letter in _LETTERS else []


def _changed(formula: tree.Formula, names: Set[str], letters: Set[str]) -> tree.Formula:
    def change(node: tree.Item) -> tree.Item:
        if not isinstance(node, tree.Call) or not (index := _index(node)):
            return node
        if node.function.name not in names and index[0] not in letters:
            return node
        script = tree.Script("[", node.arguments.items, node.function.end, node.end)
        return node.function._replace(scripts=(*node.function.scripts, script), end=node.end)

    return tree.with_items(formula, lambda item: tree.rewritten(item, change))
