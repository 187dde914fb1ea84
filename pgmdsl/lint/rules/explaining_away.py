"""An observation couples two causes.

Two causes of an observed variable, or of an ancestor of one, compete to explain it: evidence for
one counts against the other. A sampler that updates them one at a time may then mix slowly.

```pgm
P(rain) P(sprinkler) P(wet | rain, sprinkler)
observed wet
```

```pgm
P(rain) P(sprinkler) P(wet | rain, sprinkler)
observed rain
```
"""

from collections.abc import Iterator

from pgmdsl.analysis.v_structures import can_collide, first_marriage
from pgmdsl.diagnostics import Diagnostic
from pgmdsl.graph.separation.paths import openers
from pgmdsl.lint.context import Context


def check(context: Context) -> Iterator[Diagnostic]:
    model, say = context.model, context.notation.variable
    factors = list(filter(can_collide, model.factors)) if model.observed else []
    opener = openers(context.analyzer.graph, model.observed) if factors else {}
    for factor in factors:
        if found := first_marriage(context.analyzer, factor, opener):
            _, one, child, other = found
            seen = say(child)
            if opener[child] != child:
                seen = f"{say(opener[child])}, a descendant of {seen},"
            message = (
                f"observing {seen} couples {say(one)} and {say(other)}: each can explain it away"
            )
            yield Diagnostic("explaining-away", message, factor.site.span)
