"""A factor lists a variable twice.

Often one of the two was meant to be another variable. Outside a loop, the safe fix removes the
second. Arithmetic may repeat a variable freely, as in `Beta(a, a)`.

```pgm
P(b) P(a | b, b)
```

```pgm
P(b) P(a | b)
```
"""

import re
from collections.abc import Iterator

from pgmdsl.diagnostics import Diagnostic, Edit, Fix, Label, Span
from pgmdsl.ground.findings import Repeated, when
from pgmdsl.lint.context import Context


def check(context: Context) -> Iterator[Diagnostic]:
    for name, first, second, instance in context.findings(Repeated):
        fixes = []
        comma = re.search(r"[,，][ \t]*\Z", context.typed(Span(first.end, second.start)))
        if comma and context.is_fixable and context.typed(first) == context.typed(second):
            edit = Edit(Span(first.end + comma.start(), second.end), "")
            fixes.append(Fix("remove the second", (edit,), is_safe=True))
        yield Diagnostic(
            "repeated-argument",
            f"{name} is listed twice{when(instance)}",
            second,
            related=(Label(first, "first here"),),
            fixes=tuple(fixes),
        )
