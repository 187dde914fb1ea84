"""A table is not a valid set of distributions.

A row is missing, repeated, negative or of the wrong length, or does not sum to 1 within its own
rounding (and at most 0.01). The message says so when the table looks transposed. Tables are never
repaired, and a bad one does not stop questions about structure.

```pgm
P(a)
P(b | a) = {
  0: 0.1, 0.7
  1: 0.9, 0.3
}
```

```pgm
P(a)
P(b | a) = {
  0: 0.1, 0.9
  1: 0.7, 0.3
}
```
"""

from collections.abc import Iterator

from pgmdsl.diagnostics import Diagnostic
from pgmdsl.lint.context import Context


def check(context: Context) -> Iterator[Diagnostic]:
    return (found for found in context.tables if isinstance(found, Diagnostic))
