"""A model against data: the verdict, the worst violations, and how the table was read."""

from collections.abc import Iterator
from typing import Any

from pgmdsl.analysis.analyzer import Analyzer
from pgmdsl.analysis.data_tests import DataTests, MissingArrow, Tested
from pgmdsl.analysis.statements import Say
from pgmdsl.data.findings import Reading
from pgmdsl.messages.wording import counted, printable, some
from pgmdsl.present.caveats import names_shown
from pgmdsl.present.output.json_stream import JsonList
from pgmdsl.present.output.page import Block, PageRow, PageTable, Section, cut

ROWS = 10
_ARROWS = 3
_LINKS = {"->": "→", "<->": "↔", "--": "—"}


def verdict(found: DataTests) -> str:
    tested = counted(len(found.tests), "independence")
    untested = f"; {len(found.untested):,} could not be tested" if found.untested else ""
    if found.rejected:
        return f"the data contradict the model: {found.rejected:,} of {tested} rejected{untested}"
    if found.tests:
        return f"the data do not contradict the model: 0 of {tested} rejected{untested}"
    if found.untested:
        return f"nothing was tested: {counted(len(found.untested), 'independence')} untestable here"
    return "nothing to test: the model implies no independence among its measured variables"


def sections(analyzer: Analyzer, found: DataTests, most: int | None) -> Iterator[Section]:
    say = analyzer.notation.name
    blocks: list[Block] = [f"{counted(found.rows, 'row')} of {found.source}."]
    if found.tests:
        rate = f"{100 * found.alpha:g}%"
        blocks.append(f"Holm's correction: a right model fails at most {rate} of the time.")
    if found.rejected:
        blocks.append(_advice(found, say))
    elif found.tests:
        blocks.append("That is no proof: a dependence within the intervals could go unseen.")
    yield Section("Test against data", verdict(found), blocks)
    yield from _results(found, say, most)
    if found.untested:
        rows = ((u.statement.text(say, names_shown(most)), u.reason) for u in found.untested)
        yield Section("Untested", "", [PageTable(cut(rows, most, len(found.untested)))])
    yield _columns(found, say, most)


def _arrow(arrow: MissingArrow, say: Say) -> str:
    return f"{say(arrow.first)} {_LINKS[arrow.link]} {say(arrow.second)}"


def _advice(found: DataTests, say: Say) -> str:
    best = found.missing_arrows[0]
    kind = {"->": "arrow", "<->": "hidden common cause", "--": "edge"}[best.link]
    share = f"{len(best.explains):,} of {counted(found.rejected, 'rejection')}"
    return f"The missing {kind} that would explain the most is {_arrow(best, say)} ({share})."


def effect(test: Tested) -> str:
    low, high = test.interval
    return f"{test.effect:.2f} [{low:.2f}, {high:.2f}]"


def _results(found: DataTests, say: Say, most: int | None) -> Iterator[Section]:
    def row(test: Tested) -> PageRow:
        p = f"{test.adjusted_p:.2g}" if test.adjusted_p > 1e-99 else "<1e-99"
        text = test.statement.text(say, names_shown(most))
        return text, effect(test), p, f"{test.n:,}", test.method

    def with_arrows(test: Tested) -> PageRow:
        arrows = [_arrow(a, say) for a in found.missing_arrows if test in a.explains][:_ARROWS]
        return *row(test), ", ".join(arrows) or f"an edge from {say(*test.x)} to {say(*test.y)}"

    header = "statement", "effect [95%]", "adjusted p", "n", "method"
    rejected, others = found.by_effect[: found.rejected], found.by_effect[found.rejected :]
    if rejected:
        rows = cut(map(with_arrows, rejected), most, len(rejected))
        blocks: list[Block] = [PageTable(rows, (*header, "any one would explain it"))]
        if any(arrow.link == "<->" for arrow in found.missing_arrows):
            blocks.append("↔ is a hidden common cause.")
        yield Section("Rejected", "largest effect first", blocks)
    if others:
        table = PageTable(cut(map(row, others), most, len(others)), header)
        yield Section("Not rejected", "largest effect first", [table])


def _columns(found: DataTests, say: Say, most: int | None) -> Section:
    def row(column: Reading) -> PageRow:
        notes = [
            "as declared" if column.is_declared else "",
            f"column {_cell(column.column)}" if column.column != column.variable else "",
            f"{column.missing:,} missing" if column.missing else "",
        ]
        return say(column.variable), _reading(column), ", ".join(filter(None, notes))

    # What is amiss comes first, so that no cut hides it.
    columns = sorted(found.columns, key=lambda c: c.kind not in ("constant", "identifier"))
    blocks: list[Block] = [PageTable(cut(map(row, columns), most and 4 * most, len(columns)))]
    if found.unused_columns:
        blocks.append(f"Not used: {some(map(_cell, found.unused_columns), names_shown(most))}.")
    return Section("Columns", "as they were read; `var x: real` or `var x: 3` decides", blocks)


def _cell(text: str) -> str:
    return printable(text).replace("\n", r"\n")


def _reading(column: Reading) -> str:
    levels = some(map(_cell, column.levels), 5, len(column.levels))
    if column.kind == "constant":
        return f"constant: always {levels}" if column.levels else "empty"
    if column.kind == "identifier":
        return f"{column.distinct:,} levels, too many for its rows; is it an ID?"
    if column.kind == "categories":
        return f"{column.distinct:,} categories: {levels}"
    return (
        "a measurement that counts the rows; is it an ID?" if column.counts_rows else "measurement"
    )


def data(found: DataTests) -> dict[str, Any]:
    places = {test: n for n, test in enumerate(found.tests)}
    return {
        "rows": found.rows,
        "alpha": found.alpha,
        "rejected": found.rejected,
        "tests": JsonList(test._asdict() for test in found.tests),
        "untested": JsonList(u._asdict() for u in found.untested),
        "missing_arrows": JsonList(
            arrow._asdict() | {"explains": [places[test] for test in arrow.explains]}
            for arrow in found.missing_arrows
        ),
        "columns": JsonList(column._asdict() for column in found.columns),
        "unused_columns": found.unused_columns,
    }
