"""The public model. Its methods import what they need, so a small question starts quickly."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from pgmdsl.analysis import evidence
from pgmdsl.analysis.analyzer import Analyzer, Chosen, Sets
from pgmdsl.analysis.blankets import Blankets, all_blankets
from pgmdsl.analysis.equivalence import EquivalenceClass, Equivalent, equivalence_class, equivalents
from pgmdsl.analysis.families.answers import FamilyAnswers
from pgmdsl.analysis.independences import Independences
from pgmdsl.analysis.parameters import Parameters, parameters
from pgmdsl.analysis.statements import Independence, Names, VStructure, records
from pgmdsl.diagnostics import QuestionError
from pgmdsl.document import Document, at_same_sizes, collector_paused
from pgmdsl.graph.graph import Graph, reachable
from pgmdsl.graph.separation.colliders import v_structures
from pgmdsl.graph.separation.d_separation import PairOracle, pair_oracle
from pgmdsl.ground.factorization import Factorization
from pgmdsl.ground.notation import Notation
from pgmdsl.lint.engine import located_diagnostics
from pgmdsl.messages import questions
from pgmdsl.present import readings
from pgmdsl.program.program import SymbolicClaim
from pgmdsl.program.terms import Sizes

if TYPE_CHECKING:
    import os

    import networkx

    from pgmdsl.analysis.junction import JunctionTree
    from pgmdsl.analysis.query import Answer
    from pgmdsl.api.results import (
        Adjustment,
        Collapsed,
        DataTests,
        Derivation,
        Difference,
        Drawing,
        Explanation,
        Moralization,
        Report,
        Simplification,
    )
    from pgmdsl.present.diagnostics.protocols import Located

# Up to this size, the names and the graph, which nearly every question needs, are made at once.
_MOST_VARIABLES_PREPARED = 50_000
_PLAIN_COLLECTIONS = frozenset({list, tuple, set, frozenset})
_MOST_FACTORS_SHOWN = 20


class Model:
    """An immutable model. Get one from `parse`, `load` or a `from_…` function.

    Wherever variables are asked for, give a name or several. A name may be a family, or in any
    spelling of the language, such as `x[1..3]`. An unknown name raises QuestionError.
    """

    def __init__(self, document: Document) -> None:
        self._document, self._families = document, FamilyAnswers(document)
        self._ask_pair: PairOracle[Any] | None = None  # the quick way, for two plain names
        size = len(document.model.variables)
        self._is_small = size <= _MOST_VARIABLES_PREPARED and not document.is_large
        if self._is_small:
            _ = self.variables, self._analyzer.graph

    @cached_property
    def _analyzer(self) -> Analyzer:
        """A large model is unrolled by the first question that needs it."""
        return self._families.analyzer

    @cached_property
    def _asked(self) -> Analyzer:
        return self._families.for_claims

    @cached_property
    def _model(self) -> Factorization:
        return self._analyzer.model

    @property
    def variables(self) -> Names:
        """In the order in which they are defined: heads first, then the arguments of potentials."""
        return self._model.variables.names

    @property
    def example_sizes(self) -> Sizes:
        """The values at which open sizes are shown, wherever every variable is named."""
        return dict(self._model.examples)

    @property
    def inputs(self) -> Names:
        return self._analyzer.inputs

    @property
    def readings(self) -> tuple[str, ...]:
        """What was assumed in reading the text, such as `i runs over 1..n`."""
        return tuple(readings.readings(self._model))

    @property
    def defined(self) -> Names:
        """The names that are functions of others. Only questions of independence take them."""
        return tuple(readings.defined(self._model))

    @property
    def latent(self) -> Names:
        return self._analyzer.role("latent")

    @property
    def observed(self) -> Names:
        return self._analyzer.role("observed")

    @property
    def exposure(self) -> Names:
        return self._analyzer.role("exposure")

    @property
    def outcome(self) -> Names:
        return self._analyzer.role("outcome")

    @property
    def adjusted(self) -> Names:
        return self._analyzer.role("adjusted")

    @property
    def selected(self) -> Names:
        return self._analyzer.role("selected")

    @property
    def edges(self) -> tuple[tuple[str, str], ...]:
        """Each parent and child."""
        return tuple(self._model.edges())

    @property
    def potentials(self) -> tuple[Names, ...]:
        return tuple(map(self._analyzer.names, self._model.potential_scopes()))

    def independent(self, x: Chosen, y: Chosen, given: Chosen = (), *, moral: bool = False) -> bool:
        """Whether the model, or its moral graph, implies x ⊥ y | given. False is "not implied".

        With open sizes or free indices, True is proved for them all. Raises UndecidedError.
        """
        if self._ask_pair is None and self._is_small and not self._model.examples:
            self._ask_pair = pair_oracle(self._analyzer.graph, self.variables)
        if (ask := self._ask_pair) and type(given) in _PLAIN_COLLECTIONS and not moral:
            try:
                return ask(x, y, given)  # type: ignore[arg-type]
            except (KeyError, TypeError):  # several names, another spelling, or a mistake
                pass
        asked = self._read(x, y, given, moral)
        if isinstance(asked, SymbolicClaim):
            from pgmdsl.analysis.query import decided
            from pgmdsl.present.sizes import require_decided

            require_decided(found := decided(self._asked, asked), self._asked.notation)
            return found.is_independent
        return (self._asked.holds_in_moral if moral else self._asked.holds)(*asked)

    def _read(self, x: Chosen, y: Chosen, given: Chosen, moral: bool) -> Sets | SymbolicClaim:
        """As three sets of variables, if that is all that the question is about."""
        names = [list(s) if isinstance(s, Iterator) else s for s in (x, y, given)]
        refusal = None
        if not self._asked.model.examples:
            try:
                return self._asked.sets(*names)
            except QuestionError as error:
                refusal = error
        from pgmdsl.analysis.query import question_of

        try:
            claim = question_of(self._asked, names, moral)
        except QuestionError as error:
            raise refusal or error from None
        if refusal and not claim.free and not self._document.model.names_definition(claim):
            raise refusal
        return claim

    @collector_paused()
    def explain(
        self,
        x: Chosen,
        y: Chosen,
        given: Chosen = (),
        *,
        moral: bool = False,
        paths: int = 5,
    ) -> Explanation:
        """The verdict with its evidence: an open path, or up to `paths` blocked ones."""
        from pgmdsl.analysis.query import about_sets
        from pgmdsl.api.results import Explanation

        asked = self._read(x, y, given, moral)
        if isinstance(asked, SymbolicClaim):
            return Explanation(self._answer(asked, most=paths))
        return Explanation(about_sets(self._asked, asked, moral, paths))

    @collector_paused()
    def query(self, statement: str) -> Explanation:
        """As `explain`, from text such as `"a ⊥ b | c"` or `"a ⊥ b | ?"`."""
        from pgmdsl.analysis.query import question
        from pgmdsl.api.results import Explanation

        claim = question(self._asked, statement)
        if claim.is_negated:
            raise questions.NEGATED.error()
        return Explanation(self._answer(claim))

    def _answer(self, claim: SymbolicClaim, testable: bool = False, most: int = 5) -> Answer:
        from pgmdsl.analysis.query import ask
        from pgmdsl.present.sizes import require_decided

        answer = ask(self._asked, claim, testable, most)
        require_decided(answer.decision, self._asked.notation)
        return answer

    @collector_paused()
    def separator(
        self, x: Chosen, y: Chosen, *, moral: bool = False, testable: bool = False
    ) -> Names | None:
        """A smallest set that separates, which may be empty; None if no set does.

        With open sizes or free indices, its terms are proved to separate for them all.
        """
        asked = self._read(x, y, (), moral)
        if isinstance(asked, SymbolicClaim):
            return self._answer(asked._replace(is_search=True), testable, most=0).separator
        found = evidence.find_separator(self._asked, asked, moral, testable)
        return None if found is None else self._asked.names(found)

    @collector_paused()
    def independences(
        self, kind: str = "minimal", *, testable: bool = False, order: Chosen = ()
    ) -> Iterator[Independence]:
        """The kinds are `minimal`, `every-minimal`, `local`, `pairwise`, `ordered` and `all`."""
        found = iter(Independences(self._analyzer, kind, testable, order))
        # The first builds the graph's indexes.
        return chain(list(islice(found, 1)), found)

    @collector_paused()
    def blanket(self, variable: Chosen) -> frozenset[str]:
        """The Markov blanket of a variable, or of several together."""
        if self._document.is_large and not self._families.has_open_sizes:
            names = [variable] if isinstance(variable, str) else list(variable)
            if (members := self._families.blanket_names(names)) is not None:
                return members
            variable = names
        chosen = self._analyzer.variables(variable)
        found = map(self._analyzer.graph.blanket, chosen)
        return frozenset(map(self._analyzer.name, set().union(*found).difference(chosen)))

    @collector_paused()
    def blankets(self) -> Mapping[str, Set[str]]:
        return all_blankets(self._model)

    @collector_paused()
    def full_conditional(self, variable: str, *, latex: bool = False) -> str:
        """For a Gibbs sampler, as a product of the written factors; a family has a line a case."""
        from pgmdsl.present import blankets
        from pgmdsl.present.families import blankets as by_family

        if cases := self._families.blankets(
            [variable] if isinstance(variable, str) else list(variable)
        ):
            lines = by_family.latex if latex else by_family.full_conditionals
            return "\n".join(lines(self._families.unfilled, cases))
        chosen = self._analyzer.variables(variable)
        found = Blankets(self._model, chosen)
        write = blankets.latex if latex else blankets.full_conditionals
        return "\n".join(write(self._analyzer, found))

    @collector_paused()
    def derive(self, given: Chosen = (), sum_out: Chosen = (), order: Chosen = ()) -> Derivation:
        """The minimal I-map after conditioning and summing out. The default order has few edges."""
        from pgmdsl.api.results import Derivation

        found = Derivation(self._families, given, sum_out, order)
        _ = found.by_family  # so that a mistake is raised here
        return found

    @collector_paused()
    def collapse(self, sum_out: Chosen, variables: Chosen = ()) -> Collapsed:
        """Blankets and full conditionals in the marginal, of these variables or of all."""
        from pgmdsl.api.results import Collapsed

        found = Collapsed(self._families, variables, sum_out)
        _ = found.by_family
        return found

    @collector_paused()
    def simplify(self, conditional: str) -> Simplification:
        """What may be dropped after the bar of one such as `"P(a | b, c)"`."""
        from pgmdsl.api.results import Simplification

        return Simplification(self._asked, conditional)

    def ancestral_graph(self, x: Chosen, y: Chosen, given: Chosen = ()) -> Mapping[str, Set[str]]:
        """Each variable's neighbours in the moral graph of the ancestors of a statement."""
        analyzer = self._analyzer
        found = evidence.ancestral(analyzer, analyzer.statement(*analyzer.sets(x, y, given)))
        neighbours: dict[str, set[str]] = {name: set() for name in analyzer.names(found.variables)}
        for first, second in map(analyzer.names, found.edges):
            neighbours[first].add(second)
            neighbours[second].add(first)
        return neighbours

    def parents(self, variable: Chosen) -> frozenset[str]:
        """By the arrows as written, as are `children`, `ancestors` and `descendants`."""
        return self._relatives(variable, self._model.parents, is_far=False)

    def children(self, variable: Chosen) -> frozenset[str]:
        return self._relatives(variable, self._arrows.children, is_far=False)

    def ancestors(self, variable: Chosen) -> frozenset[str]:
        return self._relatives(variable, self._model.parents, is_far=True)

    def descendants(self, variable: Chosen) -> frozenset[str]:
        return self._relatives(variable, self._arrows.children, is_far=True)

    @cached_property
    def _arrows(self) -> Graph:
        return Graph(self._model.parents)

    def _relatives(
        self, of: Chosen, steps: Sequence[Sequence[int]], is_far: bool
    ) -> frozenset[str]:
        chosen = self._analyzer.variables(of)
        near = {other for variable in chosen for other in steps[variable]}
        found = reachable(steps, near) if is_far else near
        return frozenset(self._analyzer.names(found.difference(chosen)))

    def v_structures(self) -> tuple[VStructure, ...]:
        triples = v_structures(self._analyzer.graph, self.variables)
        return tuple(records(VStructure, triples))

    def moralization(self) -> Moralization:
        """What moralization loses: `.moral_edges`, `.needs_more()`, `.assertions`, `.lost()`."""
        from pgmdsl.api.results import Moralization

        return Moralization(self._analyzer)

    def moral_graph(self) -> Mapping[str, Set[str]]:
        """Each variable's neighbours in the moral graph, which are its blanket."""
        return self.blankets()

    @collector_paused()
    def parameters(self) -> Parameters:
        """With open sizes, a count that depends on one is None, and its formula is given."""
        is_symbolic = self._document.is_large or self._families.has_open_sizes
        if is_symbolic and (found := self._families.parameters()):
            from pgmdsl.api.results import counted_parameters

            return counted_parameters(found)
        counts = parameters(self._model)
        if self._families.has_open_sizes:
            return Parameters(None, None, counts.assumed_binary, None, ())
        return counts

    @collector_paused()
    def junction_tree(self, thorough: bool = False, *, order: Chosen = ()) -> JunctionTree:
        from pgmdsl.analysis.junction import JunctionTree

        return JunctionTree(self._analyzer, thorough, order=order)

    @collector_paused()
    def adjust(
        self,
        x: Chosen | None = None,
        y: Chosen | None = None,
        *,
        direct: bool = False,
        include: Chosen = (),
        exclude: Chosen = (),
    ) -> Adjustment:
        """What to control for to estimate the effect of x on y, reading the arrows as causes."""
        from pgmdsl.api.results import Adjustment

        return Adjustment(self._analyzer, x, y, direct, include, exclude)

    def test(self, data: Any, *, alpha: float = 0.05) -> DataTests:
        """The testable independences against a pandas or polars frame, or a table at a path."""
        from pgmdsl.api.results import DataTests

        return DataTests(self._analyzer, data, alpha)

    def diff(self, new: Model) -> Difference:
        """What the edit from this model to `new` did to the assumptions."""
        from pgmdsl.api.results import Difference

        if self._model.examples or new._model.examples:
            return Difference(*map(Analyzer, at_same_sizes(self._model, new._model)))
        return Difference(self._analyzer, new._analyzer)

    @collector_paused()
    def equivalence_class(self) -> EquivalenceClass:
        """The arrows that every equivalent model shares, and those that could be reversed."""
        return equivalence_class(self._analyzer)

    def equivalents(self) -> Iterator[Equivalent]:
        return equivalents(self._analyzer)

    def report(self, limit: int | None = 10, *, data: Any = None) -> Report:
        """Everything at a glance, with up to `limit` rows in each part. `data` is as in `test`."""
        from pgmdsl.api.results import Report

        return Report(self._families, limit, None if data is None else self.test(data))

    @collector_paused()
    def check(self) -> list[Located]:
        """The linter's diagnostics, with default settings."""
        return located_diagnostics(self._document)

    @collector_paused()
    def convert(
        self,
        format: str = "pgm",
        *,
        graph: str = "model",
        uniform: bool = False,
        drop_roles: bool = False,
    ) -> str:
        """The text of the model in another format. Renamed variables are reported as warnings."""
        import warnings

        from pgmdsl import formats

        kept = formats.write_loops(format, self._document.program, graph, uniform)
        text, notes = kept or formats.write(format, self._model, graph, uniform, drop_roles)
        for note in notes:
            warnings.warn(note, stacklevel=2)
        return text

    def draw(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        graph: str = "model",
        query: str | None = None,
        blanket: str | None = None,
        unrolled: bool = False,
        paths: bool = False,
        direction: str | None = None,
    ) -> Drawing:
        """A picture, as `pgmdsl draw` makes it. It is saved if a path is given."""
        from pgmdsl.api.results import Drawing
        from pgmdsl.drawing.draw import picture_of

        picture = picture_of(self._analyzer, graph, query, blanket, unrolled, paths, direction)
        drawing = Drawing(picture, self._document.path)
        if path is not None:
            drawing.save(path)
        return drawing

    @collector_paused()
    def to_networkx(self) -> networkx.Graph[str]:
        from pgmdsl.formats import libraries

        graph: networkx.Graph[str] = libraries.to_networkx(self._model)
        return graph

    def to_pgmpy(self, *, uniform: bool = False) -> Any:
        from pgmdsl.formats import libraries

        return libraries.to_pgmpy(self._model, uniform)

    def to_pyagrum(self, *, uniform: bool = False) -> Any:
        from pgmdsl.formats import libraries

        return libraries.to_pyagrum(self._model, uniform)

    @cached_property
    def _written(self) -> Factorization:
        """Enough to print the factors, with nothing large unrolled."""
        model = self._document.model
        if self._document.is_large and model.program:
            from pgmdsl.formats.writing.loops import only_factors

            return only_factors(model.program)
        return model

    def _repr_svg_(self) -> str | None:
        from pgmdsl.api import notebook
        from pgmdsl.drawing import views

        return notebook.svg(lambda: views.model_view(Analyzer(self._document.model)))

    def _repr_html_(self) -> str | None:
        from pgmdsl.api import notebook

        return notebook.pictured(self._repr_svg_(), notebook.model_markup(self._written))

    def _repr_latex_(self) -> str:
        from pgmdsl.api import notebook

        return notebook.model_latex(self._written)

    def __str__(self) -> str:
        notation = Notation(self._written, is_abridged=False)
        return " ".join(map(notation.repeated, self._written.ordered_factors))

    def __repr__(self) -> str:
        factors = self._written.ordered_factors
        shown = " ".join(map(Notation(self._written).repeated, factors[:_MOST_FACTORS_SHOWN]))
        left = len(factors) - _MOST_FACTORS_SHOWN
        return f"{shown} … and {left:,} more factors" if left > 0 else shown
