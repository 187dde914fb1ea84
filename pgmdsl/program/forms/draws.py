"""Reads `heads | given ~ formula`."""

from collections.abc import Iterator, Sequence

from pgmdsl.diagnostics import Span
from pgmdsl.messages import reading as messages
from pgmdsl.program.forms.heads import are_variables, called, solved, with_plain_heads
from pgmdsl.program.forms.written import (
    Range,
    Ranges,
    WrittenFactor,
    indices_of,
    text_of,
    variables_in,
    word,
)
from pgmdsl.program.vocabulary import DENSITIES, INDEX_LETTERS, LINKS, is_univariate
from pgmdsl.syntax import tree


def read_draw(
    left: tree.Side, formula: tree.Items, span: Span, is_iid: bool, is_density: bool
) -> Iterator[tuple[WrittenFactor, Ranges]]:
    first, given = left.items[0], (left.given,) if left.given else ()
    heads, moved = solved(left.items)
    factor = WrittenFactor("draw", span, heads, given=given, formula=formula + moved)
    is_alone = len(left.items) == 1
    if is_alone and isinstance(first, tree.Group) and first.arguments.signs:  # `(y | x)`
        heads, *after = first.arguments.sections
        factor = factor._replace(heads=heads, given=tuple(after))
    elif len(left.items) == 1 and isinstance(first, tree.Call) and first.function.name not in LINKS:
        if first.function.name in DENSITIES or first.arguments.signs or is_density:
            yield called(first)._replace(form="stated", span=span, formula=formula), ()
            return
        # `f(x) ~ GP`
        factor = factor._replace(heads=(first.function,), labels=first.arguments.items)
    _refuse_second_distribution(formula)
    is_bracketed = any(isinstance(head, tree.Group | tree.Scripted) for head in factor.heads)
    factor = with_plain_heads(factor)
    if not is_iid:
        yield factor, ()
        return
    indices = (index for head in variables_in(factor.heads[:1])[:1] for index in indices_of(head))
    # In `x_{i,1:K}`, it is the rows that are independent.
    is_row = any(text_of(i) in INDEX_LETTERS for i in indices) and not is_univariate(formula[0])
    heads, ranges = (factor.heads, ()) if is_row else _one_member(factor.heads)
    letters = [text_of(i) for h in heads if isinstance(h, tree.Reference) for i in indices_of(h)]
    share_index = any(letters.count(letter) > 1 for letter in letters if letter in INDEX_LETTERS)
    are_members = len({head.name for head in tree.references(*heads) if head in heads}) == 1
    are_apart = (are_members or is_univariate(formula[0])) and not is_bracketed and not share_index
    for each in [(head,) for head in heads] if are_apart else [heads]:
        yield factor._replace(heads=each), ranges


def _refuse_second_distribution(formula: tree.Items) -> None:
    """In `y ~ N(a, 1) ψ(a, b)`, the potential would become part of the formula."""
    terms = formula[0].operands if isinstance(formula[0], tree.Product) else ()
    for term in terms[1:]:
        name = term.function.name if isinstance(term, tree.Call) else ""
        if name in ("ψ", "P", "p", "Pr") and isinstance(terms[0], tree.Call):
            raise messages.TWO_RELATIONS.at(tree.span_of(term))


def _one_member(heads: Sequence[tree.Item]) -> tuple[tree.Items, Ranges]:
    """`y_{1:n}` or `y_1, ..., y_n` as `y_i`, with its range."""
    *before, last = heads
    ends = list(last.operands) if isinstance(last, tree.Run) else [last]
    first, final = (before[0] if before else ends[0]), ends[-1]
    if not isinstance(first, tree.Reference) or not isinstance(final, tree.Reference):
        return tuple(heads), ()
    if any(name.name != final.name for name in variables_in(heads)) or not are_variables(heads):
        return tuple(heads), ()
    taken = {name.name for name in tree.references(*heads)}
    letters = (word(letter) for letter in "ijklmrs" if letter not in taken)
    ranges: dict[int, Range] = {}
    for low, high in zip(indices_of(first), indices_of(final)):
        if isinstance(high, tree.Slice | tree.Run) and not before:
            ranges[high.start] = Range(next(letters), high.operands[0], high.operands[-1])
        elif isinstance(last, tree.Run) and text_of(low) != text_of(high):
            ranges[high.start] = Range(next(letters), low, high)
    if not ranges or (before and len(ranges) > 1):
        return tuple(heads), ()
    sliced = (index for index in indices_of(final) if index.start in ranges)
    counters = {(index.start, index.end): ranges[index.start].counter for index in sliced}
    member = tree.rewritten(final, lambda node: counters.get((node.start, node.end), node))
    return (member,), tuple(ranges.values())
