"""The study that a question is about: the file's roles, and what the question says instead."""

from collections.abc import Iterable, Set

from pgmdsl.analysis.analyzer import Analyzer, QuestionError
from pgmdsl.graph.causal.adjustment import Study

Variables = str | Iterable[str]


def refuse_any(analyzer: Analyzer, variables: Set[int], problem: str) -> None:
    if variables:
        raise QuestionError(f"{analyzer.notation.variable(min(variables))} {problem}")


def study_of(
    analyzer: Analyzer,
    x: Variables | None,
    y: Variables | None,
    direct: bool,
    include: Variables,
    exclude: Variables,
) -> Study:
    roles = analyzer.model.roles
    latent, selected = roles["latent"], roles["selected"]
    xs = roles["exposure"] if x is None else set(analyzer.variables(x))
    ys = roles["outcome"] if y is None else set(analyzer.variables(y))
    for role, variables in ("exposure", xs), ("outcome", ys):
        if not variables:
            raise QuestionError(f"name an {role}, or declare one in the file with `{role} NAME`")
    ends = xs | ys
    included = set(analyzer.variables(include, are_given=True))
    excluded = set(analyzer.variables(exclude, are_given=True))
    # A mark gives way to the question, so that one file serves for several.
    adjusted = roles["adjusted"] - ends - excluded - selected
    for variables, problem in (
        (xs & ys, "is both an exposure and an outcome"),
        (ends & latent, "is latent, so no effect can be estimated"),
        (
            ends & selected,
            "is selected, so it has one value in the sample and no effect can be estimated; "
            "if it only sways who is sampled, give it a child and mark that as selected",
        ),
        (included & ends, "is the exposure or the outcome, so it cannot be included"),
        (included & excluded, "is both included and excluded"),
        (included & latent, "is latent, so it cannot be included"),
        (excluded & selected, "is selected, and no analysis of the sample can undo that"),
        (adjusted & latent, "is both latent and adjusted; remove one mark, or exclude it"),
    ):
        refuse_any(analyzer, variables, problem)
    hidden = (latent | excluded) - ends
    return Study(xs, ys, hidden, (included | adjusted) - selected, selected, direct)
