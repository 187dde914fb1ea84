"""Sorts a file's statements into factors, left-hand sides, ranges, declarations and claims."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from pgmdsl.diagnostics import Fault, Span
from pgmdsl.messages import reading as messages
from pgmdsl.program.families import Families
from pgmdsl.program.forms import arrows, restating
from pgmdsl.program.forms.draws import read_draw
from pgmdsl.program.forms.equations import EquationReader
from pgmdsl.program.forms.heads import called, listed, unlinked
from pgmdsl.program.forms.products import conditionals_in
from pgmdsl.program.forms.ranges import read_ranges
from pgmdsl.program.forms.spelling import Spelling
from pgmdsl.program.forms.written import (
    Placed,
    Range,
    Ranges,
    WrittenFactor,
    WrittenJoint,
    indices_of,
    is_domain,
    names_in,
    text_of,
    variables_in,
)
from pgmdsl.program.vocabulary import INDEX_LETTERS
from pgmdsl.syntax import tree
from pgmdsl.syntax.statements import ARROWS


class Outline:
    def __init__(self, statements: Sequence[tree.Statement], plain: Families) -> None:
        """`plain` are the variables of the plain factors, which are not among these."""
        self.statements = statements
        self.factors: list[Placed[WrittenFactor]] = []
        self.joints: list[Placed[WrittenJoint]] = []
        self.normalizers: list[Placed[tree.Item]] = []
        self.constants: list[Placed[tree.Constant]] = []
        self.declarations: list[Placed[tree.Declaration]] = []
        self.claims: list[Placed[tree.Claim]] = []
        self.ranges: list[Placed[Range]] = []  # those that stand alone
        self.remarks: list[Placed[tree.Items]] = []  # such as `σ > 0`
        self.summed: list[Placed[tree.Reference]] = []  # and so latent
        self.skipped: list[Span] = []  # text that is understood, and is in no factor
        self.exempt: list[Span] = []  # factors that another statement spells out
        self.faults: list[tuple[Fault, tree.Statement]] = []
        self.pairs: dict[str, list[tree.Items]] = {}
        self.links: list[Placed[arrows.Link]] = []
        self._plain_names = plain.single.union(plain.indexed) if statements else set()
        self._formulas: list[Placed[tree.Formula]] = []
        self._headers: dict[int, list[Range]] = {}  # the lines of a block share their loop's
        for statement in statements:
            self._guarded(self._add, statement, statement)
        self._respell()
        for placed in self._formulas:
            self._guarded(self._formula, placed, placed.statement)
        if self.links:
            self._guarded(self._graph, self.links, self.links[0].statement)
        self.factors = restating.without_spelt_out(self.factors, self.joints, self.exempt)
        self.skipped += [*self.exempt, *self.spelling.in_names]
        self.factors = restating.joined(self.factors, {j.statement.span.start for j in self.joints})

    def _guarded(self, step, argument, statement: tree.Statement) -> None:  # type: ignore[no-untyped-def]
        try:
            step(argument)
        except Fault as fault:
            self.faults.append((fault, statement))

    def _add(self, statement: tree.Statement) -> None:
        node, ranges = statement.node, Ranges()
        while isinstance(node, tree.Loop) and node.body:
            if id(node.header) not in self._headers:
                self._headers[id(node.header)] = read_ranges(node.header)
            ranges += tuple(self._headers[id(node.header)])
            node = node.body
        match node:
            case tree.Loop(header):
                self.ranges += (Placed(each, statement) for each in read_ranges(header))
                self.skipped.append(statement.span)
            case tree.Formula():
                self._formulas.append(Placed(node, statement, ranges))
            case tree.Constant(name) if ranges:
                raise messages.REPEATED_LET.at(tree.span_of(name))
            case tree.Constant(name, tree.Group(_, rows)) if (
                all(isinstance(r, tree.Group) for r in rows.items) and rows.items
            ):
                self.pairs[name.name] = [tree.children(row) for row in rows.items]
                self.skipped.append(statement.span)
            case tree.Constant():
                self.constants.append(Placed(node, statement))
            case tree.Declaration():
                self.declarations.append(Placed(node, statement, ranges))
            case tree.Claim():
                self.claims.append(Placed(node, statement, ranges))

    def _respell(self) -> None:
        heads = [head for placed in self._formulas for head in _likely_heads(placed.part)]
        declared = (name for each in self.declarations for name in names_in(each.part.variables))
        others = {*declared, *(each.part.name.name for each in self.constants)}
        items = (item for placed in self._formulas for item in _all_items(placed.part))
        self.spelling = spelling = Spelling(heads, self._plain_names, others, items)
        for place, (formula, statement, ranges) in enumerate(self._formulas):
            is_tex = any(token.command for token in statement.tokens)
            self._formulas[place] = Placed(spelling.formula(formula, is_tex), statement, ranges)

    @cached_property
    def functions(self) -> dict[str, tree.Item]:
        """What the file says that each `E(v, h)` is."""
        sides = (placed.part.sides for placed in self._formulas)
        pairs = (
            (s[0], s[-1])
            for s in sides
            if s[1:] and isinstance(s[0], tree.Side) and isinstance(s[-1], tree.Side)
        )
        return {
            text_of(*a.items): b.items[0]
            for a, b in pairs
            if isinstance(a, tree.Side)
            and isinstance(b, tree.Side)
            and isinstance(a.items[0], tree.Call)
            and a.items[0].function.name in ("E", "H", "U", "Energy")
        }

    @cached_property
    def _calls(self) -> dict[str, set[int]]:
        found: dict[str, set[int]] = {}
        for formula, statement, _ in self._formulas:
            for item in tree.walk(*_all_items(formula)):
                if isinstance(item, tree.Call):
                    found.setdefault(item.function.name, set()).add(statement.span.start)
        return found

    def is_called_elsewhere(self, name: str, statement: tree.Statement) -> bool:
        return bool(self._calls.get(name, set()) - {statement.span.start})

    @cached_property
    def _drawn(self) -> dict[str, set[int]]:
        found = {name: {-1} for name in self._plain_names}
        for formula, statement, _ in self._formulas:
            for head in _likely_heads(formula):
                found.setdefault(head.name, set()).add(statement.span.start)
        return found

    def any_drawn_elsewhere(self, names: set[str], statement: tree.Statement) -> bool:
        return any(self._drawn.get(name, set()) - {statement.span.start} for name in names)

    def _formula(self, placed: Placed[tree.Formula]) -> None:
        formula, statement, ranges = placed
        kinds, first, last = (
            [sign.kind for sign in formula.signs],
            formula.sides[0],
            formula.sides[-1],
        )
        assert isinstance(first, tree.Side)
        for sign in formula.signs:
            if "⊥" in sign.kind:
                raise messages.BARE_CLAIM.at(sign.span)
            if (sign.kind == "~" and kinds.count("~") > 1) or (
                sign.kind in ARROWS and not ARROWS.issuperset(kinds)
            ):
                raise messages.TWO_RELATIONS.at(formula.signs[1].span)
        is_assignment = (
            kinds == ["<-"]
            and isinstance(last, tree.Side)
            and not isinstance(last.items[0], tree.Reference | tree.Group | tree.Number)
        )
        if "~" in kinds:
            self._draw(placed, first)
        elif (
            links := []
            if is_assignment
            else arrows.links_of(formula)
            if ARROWS.intersection(kinds)
            else []
            if kinds
            else arrows.hyphenated_links(first.items)
        ):
            self.links += (Placed(link, statement, ranges) for link in links)
            self.skipped.append(statement.span)
        elif (header := self._as_header(formula)) is not None:
            self.ranges += (Placed(each, statement) for each in read_ranges(header))
            self.skipped.append(statement.span)
        elif not kinds and isinstance(first.items[-1], tree.Comparison):
            self._remark(Placed(first.items, statement, ranges))
            self.skipped.append(statement.span)
        elif len(kinds) == 1 and (table := _table(first, last, kinds[0])):
            self.factors.append(Placed(table, statement, ranges))
        else:
            count = len(self.factors)
            EquationReader(placed, self).read()
            self._add_conditions(formula, count)

    def _remark(self, remark: Placed[tree.Items]) -> None:
        """After a factor on its row, `z > 0` may be its condition."""
        last = self.factors[-1] if self.factors else None
        if last and last.statement.row == remark.statement.row and not is_domain(remark.part):
            labels = (*last.part.labels, *remark.part)
            self.factors[-1] = last._replace(part=last.part._replace(labels=labels))
        else:
            self.remarks.append(remark)

    def _draw(self, placed: Placed[tree.Formula], first: tree.Side) -> None:
        formula, statement, ranges = placed
        span, count = Span(first.start, formula.sides[-1].end), len(self.factors)
        is_iid = any(sign.text == "iid" for sign in formula.signs)
        rest = tuple(_all_items(formula._replace(sides=formula.sides[1:], conditions=None)))
        if not rest or any(
            isinstance(side, tree.Side) and side.items[1:] for side in formula.sides[1:]
        ):
            raise messages.TWO_RELATIONS.at(tree.span_of(rest[-1] if rest else formula.sides[-1]))
        for factor, more in read_draw(first, rest, span, is_iid):
            self.factors.append(Placed(factor, statement, (*ranges, *more)))
        self.skipped.append(tree.span_of(first))
        self._add_conditions(formula, count)

    def _add_conditions(self, formula: tree.Formula, first: int) -> None:
        """What follows `if` is part of the formula."""
        for place in range(first, len(self.factors)) if formula.conditions is not None else ():
            factor, statement, ranges = self.factors[place]
            whole = (*factor.formula, *(formula.conditions or ()))
            factor = factor._replace(
                formula=whole, is_case=True, span=Span(factor.span.start, statement.span.end)
            )
            self.factors[place] = Placed(factor, statement, ranges)

    def _as_header(self, formula: tree.Formula) -> tree.Items | None:
        """`i = 1, ..., n`, `(i ∈ 1..n)` or `t > 1`, where the letter is no variable."""
        items = tuple(_all_items(formula))
        if [sign.kind for sign in formula.signs] == ["="] and isinstance(
            left := formula.sides[0], tree.Side
        ):
            *before, last = left.items
            value, *rest = items[len(left.items) :] or [last]
            if not (
                rest or isinstance(value, tree.Run | tree.Slice) or text_of(last) in INDEX_LETTERS
            ):
                return None
            items = (
                *before,
                tree.Comparison(("", "="), (last, value), last.start, value.end),
                *rest,
            )
        elif formula.signs:
            return None
        if len(items) == 1 and isinstance(items[0], tree.Group):
            items = items[0].arguments.items
        comparison = next((item for item in items if isinstance(item, tree.Comparison)), None)
        operands = comparison.operands if comparison else ()
        subject = next((each for each in operands if isinstance(each, tree.Reference)), None)
        has_call = any(isinstance(item, tree.Call) for item in tree.walk(*items))
        return items if subject and not has_call and text_of(subject) in self._subscripts else None

    @cached_property
    def _subscripts(self) -> set[str]:
        """The words and letters in subscripts, less those that are drawn."""
        items = (item for placed in self._formulas for item in _all_items(placed.part))
        indices = (index for name in tree.references(*items) for index in indices_of(name))
        words = {name.name for name in tree.references(*indices) if not name.scripts}
        drawn = (p.part for p in self._formulas if any(sign.kind == "~" for sign in p.part.signs))
        return (
            words.union(*words)
            - {text_of(head) for each in drawn for head in _likely_heads(each)}
            - self._plain_names
        )

    def _graph(self, links: Sequence[Placed[arrows.Link]]) -> None:
        conditionals = (each.part for each in self.factors if each.part.is_conditional)
        written = {text_of(head) for factor in conditionals for head in factor.heads}
        self.factors += list(arrows.factors_of(links, written))
        for (a, sign, b), statement, _ in links:
            self.summed += [Placed(arrows.hidden_cause(a, b), statement)] if sign == "<->" else []


def _all_items(formula: tree.Formula) -> Iterator[tree.Item]:
    for side in formula.sides:
        yield from (*side.items, *(side.given or ())) if isinstance(side, tree.Side) else ()
    yield from formula.conditions or ()


def _likely_heads(formula: tree.Formula) -> list[tree.Reference]:
    """Before any statement is understood: what stands before a `~`, an `=` or a bar."""
    first, kinds = formula.sides[0], {sign.kind for sign in formula.signs}
    items = list(first.items) if isinstance(first, tree.Side) and kinds else []
    calls = [call for item in _all_items(formula) for call in conditionals_in(item)]
    if "~" not in kinds:
        found = (item for item in tree.walk(*_all_items(formula)) if isinstance(item, tree.Call))
        calls += (
            c for c in found if not kinds or c in items or c.function.name in ("ψ", "φ", "Ψ", "Φ")
        )
    if kinds & ARROWS:
        items = list(_all_items(formula))
    items += (item for call in calls for item in call.arguments.sections[0])
    try:
        return variables_in(listed([unlinked(item) for item in items]).variables)
    except Fault:
        return []


def _table(left: tree.Side, right: tree.Side | tree.Table, sign: str) -> WrittenFactor | None:
    """`P(a) = {0.2, 0.8}`, or one entry: `P(a = 1) = 4/5`."""
    call = left.items[0] if len(left.items) == 1 else None
    items = right.items if isinstance(right, tree.Side) else ()
    is_list = (
        len(items) == 1 and isinstance(items[0], tree.Group) and bool(tree.children(items[0])[1:])
    )  # `[0.2, 0.8]`
    numbers = list(map(_number, tree.children(items[0]) if is_list else items))
    if not isinstance(call, tree.Call) or not all(numbers):
        return None
    if isinstance(right, tree.Table):
        return called(call, keeps_events=True)._replace(rows=right.rows)
    row = tree.Row((), tuple(numbers), right.start, right.end)
    if is_list:
        return called(call, keeps_events=True)._replace(rows=[row])
    has_event = any(isinstance(item, tree.Comparison) for item in call.arguments.items)
    is_flat = sign == "∝" or "." not in numbers[0]  # `p(μ) ∝ 1` and `p(x) = 1/6`
    if (is_flat and not has_event) or unlinked(call) is not call:
        return None
    return called(call, keeps_events=True)._replace(rows=[row], is_entry=True)


def _number(item: tree.Item) -> str:
    if isinstance(item, tree.Sum | tree.Product) and item.signs in (("-",), ("+",), ("", "/")):
        parts = [_number(operand) for operand in item.operands]
        return "".join(map(str.__add__, item.signs, parts)) if all(parts) else ""
    return item.text if isinstance(item, tree.Number) else ""
