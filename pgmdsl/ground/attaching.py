"""Gives written tables their factors. A table states its factor, unless a product already has."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pgmdsl.diagnostics import Fault, Span
from pgmdsl.graph.graph import Scope
from pgmdsl.ground.factorization import Factorization
from pgmdsl.ground.factors import Factor, FixedSite, flatten
from pgmdsl.ground.instances import Instances
from pgmdsl.ground.tables import Row, Table
from pgmdsl.messages import tables as messages

_Identity = tuple[bool, frozenset[int], frozenset[int]]


class WrittenTable(NamedTuple):
    instances: Instances
    factor: Factor


def _identities(factor: Factor) -> list[_Identity]:
    split = factor.heads or len(factor.columns)
    first = flatten(factor.columns[:split], factor.is_ragged)
    rest = flatten(factor.columns[split:], factor.is_ragged)
    return [(bool(factor.heads), frozenset(a), frozenset(b)) for a, b in zip(first, rest)]


def attach(model: Factorization, written: Sequence[WrittenTable]) -> list[Fault]:
    """`model.factors` holds the tables' factors on entry, and only those needed on return."""
    own = {id(table.factor) for table in written}
    stated = Counter(key for f in model.factors if id(f) not in own for key in _identities(f))
    merged: dict[tuple[_Identity, ...], tuple[Sequence[Scope], list[Row]]] = {}
    replacements: dict[int, list[Factor]] = {}
    faults = []
    for table in written:
        factor, identities = table.factor, tuple(_identities(table.factor))
        instances, rows = _axes_and_rows(model, table)
        is_entry = bool(table.instances.symbolic.states)
        if is_entry and rows[0].states is not None and len(rows[0].states) != len(instances[0]):
            faults.append(messages.MISFIT_ENTRY.at(factor.site.span))
        elif identities in merged and (factor.heads or is_entry):
            axes, earlier = merged[identities]
            earlier += (_reordered(row, instances[0], axes[0]) for row in rows)
            replacements[id(factor)] = []
        else:
            merged[identities] = instances, rows
            heads = len(identities[0][1]) if factor.heads else 0
            model.tables.append(Table(factor.site.span, instances, heads, rows.copy))
            unstated = [row for row, key in enumerate(identities) if stated[key] <= 0]
            stated.subtract(identities)
            if len(unstated) < len(identities):
                replacements[id(factor)] = [_alone(factor, row) for row in unstated]
    model.factors = [kept for f in model.factors for kept in replacements.get(id(f), [f])]
    return faults


def _axes_and_rows(model: Factorization, table: WrittenTable) -> tuple[list[Scope], list[Row]]:
    arguments, heads = table.instances.arguments, table.factor.heads
    ordered = [argument.cells.ragged() for argument in arguments[heads:] + arguments[:heads]]
    instances = list(flatten(ordered, True))
    if model.inputs:
        instances = [tuple(v for v in axes if v >= 0 or model.domain(v).size) for axes in instances]
    states = table.instances.symbolic.states
    rows = [
        Row([state.text for state in row.states], row.numbers, Span(row.start, row.end))
        for row in table.instances.symbolic.rows or ()
    ]
    if states:
        return instances, [rows[0]._replace(states=[*states[heads:], *states[:heads]])]
    return instances, rows


def _reordered(row: Row, axes: Scope, wanted: Scope) -> Row:
    states = dict(zip(axes, row.states or ()))
    if not states or not all(axis in states for axis in wanted[: len(states)]):
        return row
    return row._replace(states=[states[axis] for axis in wanted[: len(states)]])


def _alone(factor: Factor, row: int) -> Factor:
    site = FixedSite(factor.site.span, factor.site.argument_spans)
    columns = [column[row : row + 1] for column in factor.columns]
    inputs = [column[row : row + 1] for column in factor.inputs]
    return Factor(factor.function, factor.heads, columns, site, factor.is_ragged, inputs)
