"""A potential has a zero.

The pairwise, local and global Markov properties are sure to agree only for a positive distribution,
and a Gibbs sampler may be unable to cross a zero. Every independence that is reported still holds.

```pgm
ψ(a, b) = {
  0: 1, 0
  1: 0, 1
}
```

```pgm
ψ(a, b) = {
  0: 100, 1
  1: 1, 100
}
```
"""

from collections.abc import Iterator

from pgmdsl.diagnostics import Diagnostic
from pgmdsl.ground.tables import number
from pgmdsl.lint.context import CheckedTable, Context


def check(context: Context) -> Iterator[Diagnostic]:
    for found in context.tables:
        if isinstance(found, CheckedTable) and not found.table.heads:
            rows = (span for row, span in zip(*found.grid) if not all(map(number, row)))
            if span := next(rows, None):
                message = (
                    "this potential has a zero: the three Markov properties need not agree, "
                    "and Gibbs sampling may not mix"
                )
                yield Diagnostic("zero-entry", message, span)
