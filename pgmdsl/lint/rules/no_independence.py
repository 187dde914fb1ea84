"""The factorization assumes nothing.

Every two variables are joined, so it is only the chain rule, and true of any distribution. A model
says something by what it leaves out.

```pgm
P(a) P(b | a) P(c | a, b)
```

```pgm
P(a) P(b | a) P(c | b)
```
"""

from collections.abc import Iterator

from pgmdsl.diagnostics import Diagnostic
from pgmdsl.lint.context import Context


def check(context: Context) -> Iterator[Diagnostic]:
    model = context.model
    size = len(model.variables)
    arrows = sum(map(len, model.parents))
    if size < 2 or (not model.potentials and arrows < size * (size - 1) // 2):
        return
    from pgmdsl.analysis.independences import count_separable

    ends = 0, size - 1
    if model.potentials and any(len(model.graph.adjacent(end)) < size - 1 for end in ends):
        return
    if not count_separable(model.graph):
        message = "this factorization implies no independence: it holds for every distribution"
        yield Diagnostic("no-independence", message, model.factors[-1].site.span)
