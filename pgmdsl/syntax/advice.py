"""What to write instead, for each form that looks like a factorization and does not state one."""

from typing import NamedTuple

from pgmdsl.diagnostics import Fault, Span


class Advice(NamedTuple):
    message: str
    help: str

    def at(self, span: Span) -> Fault:
        return Fault("syntax", self.message, span, self.help)


SUM = Advice(
    "a sum does not state a factorization",
    "write the joint that is summed, as in `p(x, z) = p(z) p(x | z)`, and declare `latent z`",
)
INTEGRAL = Advice(
    "an integral does not state a factorization",
    "write the joint under the integral, as in `p(x, θ) = p(θ) p(x | θ)`, and declare `latent θ`",
)
RATIO = Advice(
    "a ratio does not state a factorization",
    "write only the numerator, as in `p(θ | y) ∝ p(y | θ) p(θ)`; a normalizer is written `1/Z`",
)
ARROW = Advice(
    "an arrow does not state a factorization",
    "write `a -> b` as `P(a) P(b | a)` and `a -- b` as `ψ(a, b)`; "
    "`pgmdsl convert --from dagitty` does that for a whole graph",
)
EVENT = Advice(
    "an event does not state a factor",
    "name the variable alone, as in `P(X | Y)`; a table entry is `P(X = 1 | Y = 0) = 0.9`",
)
ELLIPSIS = Advice(
    "an ellipsis between factors does not say which factors it stands for",
    "write a product, as in `∏_{t=2}^T P(x_t | x_{t-1})`",
)
UNBOUNDED_PRODUCT = Advice(
    "this product does not say what it runs over",
    "give both bounds, as in `∏_{i=1}^N`, or write out a factor for each member of the set",
)
PARENT_SCHEMA = Advice(
    "a schema does not say who the parents are",
    "write each factor with its own parents, as in `P(a) P(b | a) P(c | a, b)`",
)
EXPONENTIAL = Advice(
    "a formula does not state a factor",
    "write one potential for each term, on the variables in that term: "
    "`exp(a b + b c)` is `ψ(a, b) ψ(b, c)`",
)
LOGARITHM = Advice(
    "a logarithm does not state a factorization", "write the product itself: `p(z) p(x | z)`"
)
POWER_OF_FACTOR = Advice(
    "a power of a factor hides what the exponent depends on",
    "move that after the bar: `∏_k N(x | μ_k)^{z_k}` is `N(x | μ_z)`",
)
TRAILING_RANGE = Advice(
    "a range after a statement is not read",
    "put it first, as in `for i in 1..n: y_i ~ Normal(μ, 1)`",
)
SEVERAL_DRAWN = Advice(
    "only one variable stands before `~`",
    "for independent draws, give each a line or write `for i in 1..n: x_i ~ …`; "
    "for a joint draw, write `P(a, b | …)`",
)
ONE_A_LINE = Advice("two statements share this line", "give each its own line")
GLUED_INDEX = Advice(
    "an index needs an underscore", "write `X_i`, `X_{i-1}` and `X_1, ..., X_n`, or `X[i-1]`"
)
HYPHEN = Advice(
    "a name cannot hold a hyphen",
    'quote the name ("job-loss") or use an underscore; an index is written `X_{i-1}`',
)
SUPERSCRIPT = Advice(
    "a superscript does not name a variable",
    "write an index as `x^{(i)}` or `x_i`; give `σ^2` or `x^*` a name of its own, such as `σ2`",
)
SIDE_BY_SIDE = Advice(
    "these names stand side by side",
    'put a comma between variables, or quote one name: "wet grass"',
)
ODD_NAME = Advice(
    "this is not a name", 'one that starts with a digit, or holds a dot, goes in quotes: "x.1"'
)
TABLE = Advice(
    "these numbers are not in a closed table",
    "a table stands in curly brackets: `P(a) = {0.2, 0.8}`",
)
SQUARE_CALL = Advice("a factor's variables stand in round brackets", "write `P(b | a)`")
BLOCK = Advice(
    "`for` repeats one statement, and this indented line is a second",
    "give it a `for` of its own, or put the factors on one line",
)
PROGRAM = Advice(
    "this is a block from another language",
    "write one statement a line, with no curly brackets: `for i in 1..N: y[i] ~ Normal(μ, 1)`",
)
PERCENT = Advice("a table holds no percentages", "write 20% as 0.2 or 20/100")
COMMENT = Advice("this is not how a comment starts", "a comment starts with `#`")
