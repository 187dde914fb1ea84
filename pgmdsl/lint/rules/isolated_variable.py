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
    return Diagnostic("isolated-variable", message, factor.site.span)
