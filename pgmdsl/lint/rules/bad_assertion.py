"""An assertion is malformed.

Its three sets must not overlap, neither side of `⊥` may be empty, and an input cannot stand on
either side, since it is not random.

```pgm
P(a) P(b | a) P(c | b)
assert a ⊥ b, c | b
```

```pgm
P(a) P(b | a) P(c | b)
assert a ⊥ c | b
```
"""

from collections.abc import Iterator

from pgmdsl.analysis.assertions import verdict
from pgmdsl.diagnostics import Diagnostic
from pgmdsl.lint.context import Context


def check(context: Context) -> Iterator[Diagnostic]:
    """Most are found while reading. These show only when an assertion is decided."""
    for assertion in context.model.assertions:
        if assertion.passes is None and (fault := verdict(context.analyzer, assertion).fault):
            yield fault
