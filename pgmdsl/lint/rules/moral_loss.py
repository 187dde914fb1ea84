"""Moralization will lose an independence.

Turning a model into a Markov field, as junction-tree inference does, joins every two parents of a
child. The hint stands at each factor that marries parents, and at each assertion that will not
survive. `pgmdsl moralize` gives the whole account, and `in moral` asserts what must survive.

```pgm
P(rain) P(sprinkler) P(wet | rain, sprinkler)
```

A chain loses nothing:

```pgm
P(rain) P(wet | rain) P(slippery | wet)
```
"""

from collections.abc import Iterator
from itertools import groupby

from pgmdsl.analysis.assertions import verdicts
from pgmdsl.analysis.v_structures import collisions
from pgmdsl.diagnostics import Diagnostic
from pgmdsl.lint.context import Context

_MOST_NAMES = 8


def check(context: Context) -> Iterator[Diagnostic]:
    analyzer, say, marries = context.analyzer, context.notation.name, False
    for factor, same in groupby(collisions(analyzer, context.model.factors), lambda c: c.factor):
        marries, found = True, list(same)
        one, child, other = found[0].example
        first, second, head = map(context.notation.variable, (one, other, child))
        lost = analyzer.minimal_statement(one, other).text(say, _MOST_NAMES)
        total = sum(collision.total for collision in found)
        more = f" (one of {total:,} v-structures here)" if total > 1 else ""
        message = f"moralization joins {first} and {second}, parents of {head}, and loses {lost}"
        yield Diagnostic("moral-loss", message + more, factor.site.span)
    for verdict in verdicts(analyzer, True) if marries else ():
        if verdict.fate == "lost":
            statement, case = context.notation.claim(verdict.assertion.claim), verdict.telling.case
            if case and not context.model.examples:
                statement = analyzer.statement(*case.sets).text(say, _MOST_NAMES)
            message = f"{statement} will not survive moralization"
            yield Diagnostic("moral-loss", message, verdict.assertion.span)
