"""Reads `log p(a, b) = log p(a) + log p(b | a)` as the product that it states."""

from pgmdsl.program.forms.heads import conditionals_in
from pgmdsl.program.forms.written import word
from pgmdsl.syntax import tree

_LOGARITHMS = ("log", "ln")


def is_logarithm(side: tree.Items) -> bool:
    """Whether it has a logarithm for each of its conditionals."""
    logarithms = sum(name.name in _LOGARITHMS for name in tree.references(*side))
    return 0 < sum(len(conditionals_in(item)) for item in side) <= logarithms


def exponentiated(item: tree.Item) -> tree.Item:
    """`log p(a) + Σ_i log p(b_i)` as `[p(a)] [∏_i p(b_i)]`."""
    match item:
        case tree.Sum(signs, operands) if "-" not in "".join(signs):
            return _product(item, [_bracketed(_as_factor(each)) for each in operands])
        case tree.Product(signs, operands) if not any(signs):
            kept = [exponentiated(each) for each in operands if not _is_bare_log(each)]
            return _product(item, kept) if kept else item
        case tree.Operator("∑"):
            return item._replace(sign="∏")
        case tree.Group(_, tree.Arguments(((only,),))):
            return exponentiated(only)
        case tree.Call(function, tree.Arguments(((only,),))) if _is_bare_log(function):
            return exponentiated(only)
    return item


def _as_factor(term: tree.Item) -> tree.Item:
    if any(name.name in _LOGARITHMS for name in tree.references(term)):
        return exponentiated(term)
    return tree.Call(word("exp"), tree.Arguments(((term,),)), term.start, term.end)


def _is_bare_log(item: tree.Item) -> bool:
    return isinstance(item, tree.Reference) and item.name in _LOGARITHMS and not item.scripts


def _bracketed(item: tree.Item) -> tree.Item:
    return tree.Group("[", tree.Arguments(((item,),)), item.start, item.end)


def _product(place: tree.Item, terms: list[tree.Item]) -> tree.Item:
    if len(terms) == 1:
        return terms[0]
    return tree.Product(("",) * len(terms), tuple(terms), place.start, place.end)
