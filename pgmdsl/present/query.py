"""The answer to one question."""

from collections.abc import Iterator
from typing import Any

from pgmdsl.analysis.analyzer import Analyzer
from pgmdsl.analysis.evidence import LONGEST_PATH_SHOWN, Path, Reversal
from pgmdsl.analysis.query import Answer
from pgmdsl.messages.wording import counted, some
from pgmdsl.present import evidence
from pgmdsl.present.caveats import MOST_NAMES, conditions
from pgmdsl.present.output.json_stream import statement
from pgmdsl.present.output.page import Section

_MOST_NAMES_ASKED = 12


def sections(analyzer: Analyzer, answer: Answer, is_whole: bool = False) -> Iterator[Section]:
    found, is_search, is_yes, selected = answer
    say = analyzer.notation.name
    title, summary = evidence.outcome(found), found.statement.text(say, _MOST_NAMES_ASKED)
    lines = list(evidence.reasons(found, say, None if is_whole else LONGEST_PATH_SHOWN))
    if is_search and found:
        size = counted(len(found.statement.given) - len(selected), "variable")
        besides = ", besides the selected" if selected else ""
        lines.insert(0, f"a smallest separator has {size}{besides}")
    elif is_search:
        title, summary = "no separator", f"{found.statement._replace(given=()).text(say)} | ?"
    if is_search and found.change:
        lines.append(f"only latent variables could separate: {found.change.statement.text(say)}")
    elif selected and not found:
        names = some(map(say, selected), MOST_NAMES)
        lines.append(f"no given set separates them in a sample that is selected on {names}")
    elif advice := evidence.advice(found, say):
        doubt = (
            " (a smaller change may exist)" if found.change and not found.change.is_smallest else ""
        )
        lines.append(f"help: {advice}{doubt}")
    if is_yes != found.independent:
        lines.append(f"so the claim with `not` is {'true' if is_yes else 'false'}")
    yield Section(title, summary, [*lines, *conditions(analyzer)])


def path_data(path: Path) -> dict[str, Any]:
    return {"path": path.variables, "links": path.links}


def _reversal_data(reversal: Reversal) -> dict[str, Any]:
    independent, added, roles, path = reversal
    answer = {"independent": independent, "add": added, "roles": roles}
    return answer | path_data(path) if path else answer


def data(analyzer: Analyzer, asked: Answer) -> dict[str, Any]:
    found, is_search, is_yes, _ = asked
    answer = {"independent": found.independent, "holds": is_yes, **statement(found.statement)}
    answer |= {"moral": found.in_moral, "inputs": analyzer.inputs}
    answer["reversal"] = found.reversal and _reversal_data(found.reversal)
    if is_search:
        answer["separator"] = found.statement.given if found else None
    if found.open_path is None:
        blocked = [
            path_data(path) | {"blocker": path.blocker.variable, "role": path.blocker.role}
            for path in found.blocked
            if path.blocker
        ]
        return answer | {"blocked": blocked, "blocked_are_all": found.blocked_are_all}
    steps = [
        {"variable": step.variable, "role": step.role, "opened_by": step.opened_by}
        for step in found.open_path.steps
    ]
    change = None
    if found.change:
        holding, added, removed, is_smallest = found.change
        change = {"given": holding.given, "add": added, "remove": removed, "smallest": is_smallest}
    return answer | path_data(found.open_path) | {"steps": steps, "change": change}
