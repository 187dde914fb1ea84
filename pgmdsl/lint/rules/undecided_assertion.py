"""An assertion could be neither proved for every size nor refuted.

Sizes that were tried prove nothing about the others, so the assertion does not pass. This is rare
where indices only shift by constants. Give the sizes values, and it is always decided.

```pgm
∏_{i=0}^{n-1} P(x_i) ∏_{i=1}^n P(y_i | x_{i*(i+1) % n})
assert x_1 ⊥ y_n
```

```pgm
let n = 10
∏_{i=0}^{n-1} P(x_i) ∏_{i=1}^n P(y_i | x_{i*(i+1) % n})
assert x_1 ⊥ y_n
```
"""

from collections.abc import Iterator

from pgmdsl.analysis.assertions import verdict
from pgmdsl.diagnostics import Diagnostic
from pgmdsl.lint.context import Context
from pgmdsl.present import sizes


def check(context: Context) -> Iterator[Diagnostic]:
    notation = context.notation
    for assertion in context.model.assertions:
        if (found := verdict(context.analyzer, assertion).decision).holds is None:
            message = f"{notation.claim(found.claim)} is undecided"
            notes = tuple(sizes.doubts(found, notation))
            help = sizes.advice(found)
            yield Diagnostic("undecided-assertion", message, assertion.span, help, notes=notes)
