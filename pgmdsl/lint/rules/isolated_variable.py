"""A variable shares no factor with any other.

It is independent of everything, which is seldom why it was written down.

```pgm
P(a) P(b | a) P(c)
```

```pgm
P(a) P(b | a) P(c | b)
```
"""

from collections.abc import Iterator

from pgmdsl.diagnostics import Diagnostic
from pgmdsl.ground.factors import Factor
from pgmdsl.lint.context import Context


def check(context: Context) -> Iterator[Diagnostic]:
    by_family = _by_family(context) if context.families.applies else None
    yield from _unrolled(context) if by_family is None else by_family


def _by_family(context: Context) -> list[Diagnostic] | None:
    from pgmdsl.analysis.families.lints import isolated
    from pgmdsl.present.families.premises import parts_text, with_conditions

    if (found := context.families.ask(isolated)) is None:
        return None
    diagnostics = []
    for span, members, validity in found:
        is_one = len(members) == 1 and not (members[0].term.is_slice or members[0].ranges.counters)
        names = parts_text(context.notation, members)
        subject = names if is_one else f"each member of {names}"
        message = f"{subject} is independent of every other variable"
        message = with_conditions(context.notation, message, validity)
        diagnostics.append(Diagnostic("isolated-variable", message, span))
    return diagnostics


def _unrolled(context: Context) -> Iterator[Diagnostic]:
    model = context.model
    small = [factor for factor in model.factors if len(factor.columns) == 1 or factor.is_ragged]
    if not small or len(model.variables) < 2:
        return
    alone = set(range(len(model.variables)))
    for factor in model.factors:
        if factor.is_ragged:
            alone.difference_update(*(scope for scope in factor.scopes() if len(scope) > 1))
        elif len(factor.columns) > 1:
            alone.difference_update(*factor.columns)
    for factor in small if alone else ():
        if found := sorted(alone.intersection(factor.defined())):
            alone.difference_update(found)
            yield _word(context, factor, found)


def _word(context: Context, factor: Factor, found: list[int]) -> Diagnostic:
    more = f", and so are {len(found) - 1:,} more here" if len(found) > 1 else ""
    message = f"{context.notation.variable(found[0])} is independent of every other variable{more}"
    return Diagnostic("isolated-variable", message + context.at_sizes, factor.site.span)
