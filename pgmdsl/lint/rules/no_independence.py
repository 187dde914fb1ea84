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

_MESSAGE = "this factorization implies no independence: it holds for every distribution"


def check(context: Context) -> Iterator[Diagnostic]:
    families, program = context.families, context.document.program
    if program and families.applies and (families.has_open_sizes or context.document.is_large):
        from pgmdsl.analysis.families.lints import completeness
        from pgmdsl.present.families.premises import with_conditions

        if found := families.ask(completeness):
            is_complete, validity = found
            if is_complete:
                message = with_conditions(context.notation, _MESSAGE, validity)
                yield Diagnostic("no-independence", message, program.factors[-1].span)
            return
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
        yield Diagnostic(
            "no-independence", _MESSAGE + context.at_sizes, model.factors[-1].site.span
        )
