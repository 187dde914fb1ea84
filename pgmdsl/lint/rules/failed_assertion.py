"""An assertion is false of the model.

For a claim of independence, the message shows a shortest open path, the factors that open it, and
the smallest change to the given set that would separate. For `assert not`, it shows the blockers.

```pgm
P(rain) P(sprinkler) P(wet | rain, sprinkler)
assert rain ⊥ sprinkler | wet
```

```pgm
P(rain) P(sprinkler) P(wet | rain, sprinkler)
assert not rain ⊥ sprinkler | wet
```
"""

from collections.abc import Iterator
from itertools import islice, pairwise

from pgmdsl.analysis.assertions import first_failure, sets_of
from pgmdsl.analysis.evidence import Path, explain
from pgmdsl.diagnostics import Diagnostic, Label, Span
from pgmdsl.ground.factorization import Assertion, Factorization
from pgmdsl.ground.factors import Factor
from pgmdsl.ground.findings import when
from pgmdsl.lint.context import Context
from pgmdsl.present.evidence import advice, reasons

_MOST_LABELS = 8
_MOST_NAMES = 8
# Evidence costs a few passes over the graph, so in a huge file only the first failures get it.
_EVIDENCE_STEPS = 2_000_000


def check(context: Context) -> Iterator[Diagnostic]:
    explained = 0
    for assertion in context.model.assertions:
        if (row := first_failure(context.analyzer, assertion)) is not None:
            has_evidence = explained * context.analyzer.graph.size < _EVIDENCE_STEPS
            explained += 10
            yield _word(context, assertion, row, has_evidence)


def _word(context: Context, assertion: Assertion, row: int, has_evidence: bool) -> Diagnostic:
    say, sets = context.notation.name, sets_of(assertion, row)
    message = "{} is {}{}{}".format(
        context.analyzer.statement(*sets).text(say, _MOST_NAMES),
        "implied" if assertion.is_negated else "not implied",
        " in the moral graph" if assertion.in_moral else "",
        when(assertion.loops.instance(row)),
    )
    if not has_evidence:
        return Diagnostic("failed-assertion", message, assertion.span, "`pgmdsl query` shows why")
    evidence = explain(context.analyzer, sets, assertion.in_moral, most=3)
    return Diagnostic(
        "failed-assertion",
        message,
        assertion.span,
        advice(evidence, say),
        related=_labels(context, evidence.open_path) if evidence.open_path else (),
        notes=tuple(reasons(evidence, say)),
    )


def _labels(context: Context, path: Path) -> tuple[Label, ...]:
    model, say = context.model, context.notation.variable
    nodes = context.analyzer.variables(path.variables[: _MOST_LABELS + 1])
    labels: dict[Span, str] = {}
    for before, node, after, step in zip(nodes, nodes[1:], nodes[2:], path.steps):
        if step.role == "collider":
            text = f"{say(before)} and {say(after)} collide at {say(node)}"
            labels[model.definer(node).site.span] = text
    for (first, second), link in zip(pairwise(nodes), path.links):
        tail, head = (second, first) if link == "<-" else (first, second)
        text = f"{say(tail)} {'—' if link == '--' else '→'} {say(head)}"
        for factor in islice(_joining(model, tail, head), 1):
            labels.setdefault(factor.site.span, text)
    return tuple(Label(*entry) for entry in labels.items())


def _joining(model: Factorization, first: int, second: int) -> Iterator[Factor]:
    if first in model.parents[second]:
        yield model.definer(second)
    for factor in model.potentials + model.factors:
        if any(first in scope and second in scope for scope in factor.scopes()):
            yield factor
