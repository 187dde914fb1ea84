"""One model for each kind of thing that authors leave to the reader."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from running import answer, problems, run

import pgmdsl
from pgmdsl.document import read_document
from pgmdsl.lint.fixing import fix
from pgmdsl.lint.meaning import meaning
from pgmdsl.lint.settings import Settings

# The edges, with every open size at 2. `a-b` is a potential.
READ = [
    # Names with no factor
    (r"μ \sim N(μ_0, σ_0) \\ y \sim N(μ, σ)", "μ>y"),
    (r"τ \sim Exp(1) \\ μ_j \sim N(μ, τ)", "τ>μ_1 τ>μ_2"),
    (r"p(z) \\ q(x; λ, z)", "z>x"),
    (r"x_i \sim N(0, 1) \\ y \sim N(f(X), 1)", "x_1>y x_2>y"),
    (r"h_t \sim N(0, 1) \\ y_t \sim N(H h_t, 1)", "h_1>y_1 h_2>y_2"),
    (r"X_t | X_{t-1} = x_{t-1} \sim N(x_{t-1}, 1)", "X_1>X_2"),
    (r"x_t = x_{t-1} + u_t \\ u_t \sim N(0, σ_x^2)", "x_1>x_2"),
    (r"p(\varphi) p(y \mid \phi)", "φ>y"),
    (r"L(β_0, β_1 | y) = \prod_{i=1}^n f(y_i | β_0, β_1, a) \\ a \sim N(0, 1)", "a>y_1 a>y_2"),
    (r"p(θ | D) \propto p(θ) \prod_{i=1}^n p(y_i | x_i, θ)", "θ>y_1 θ>y_2"),
    # Indices
    (r"p(w_1^n) = \prod_{i=1}^n p(w_i | w_1^{i-1})", "w_1>w_2"),
    (r"\prod_{d=1}^D p(a_d) \prod_{n=1}^1 p(z_{d_n} | a_d)", "a_1>z_1_1 a_2>z_2_1"),
    (r"∏_{t=1}^4 P(q_t) ∏_{s=1}^2 P(y_s | q_{2s})", "q_2>y_1 q_4>y_2"),
    (r"a \sim N(0, 1) \\ y_i \sim N(a, 1), \quad i = 1, \dots, 3", "a>y_1 a>y_2 a>y_3"),
    (r"a \sim N(0, 1) \\ y_k \sim N(a, 1) \text{ for } k = 2, 3", "a>y_2 a>y_3"),
    (r"a \sim N(0, 1) \\ y_n \sim N(a, 1) \; \forall n \in \{1, \dots, N\}", "a>y_1 a>y_2"),
    (r"z_1 \sim π \\ z_t \sim Cat(A_{z_{t-1}})", "z_1>z_2"),
    (r"β_j \sim N(0, 1) \\ y \sim N(β_0, 1)", "β_0>y"),
    (r"p(y_n) p(x_{n1} | y_n) \cdots p(x_{nJ} | y_n)", "y_1>x_1_1 y_1>x_1_2 y_2>x_2_1 y_2>x_2_2"),
    (r"∏_{day=1}^2 P(x_{day} | x_{day-1})", "x_1>x_2"),
    (r"m \sim N(0, 1) \\ a, b \overset{iid}{\sim} N(m, 1)", "m>a m>b"),
    (r"m \sim N(0, 1) \\ (a, b) \sim N(m, Σ)", "m>a m>b a>b"),
    (r"N \sim Poisson(1) \\ \prod_{n=1}^N p(w_n)", "N>w_1 N>w_2"),
    # Distributions and equations
    (r"\log σ \sim N(0, 1) \\ y \sim N(0, σ^2)", "σ>y"),
    (r"τ \sim Ga(1, 1) \\ τ = 1/σ^2 \\ y \sim N(0, σ)", "τ>y"),
    (r"p(x) = \sum_{k=1}^K P(z = k) N(x | z = k)", "z>x"),
    (r"p(x, z) = \prod_{k=1}^K (π_k N(x | μ_k))^{z_k}", "z>x"),
    (r"p(θ | y) = \frac{p(y | θ) p(θ)}{p(y)}", "θ>y"),
    (r"\log p(x, z) = \log p(z) + \log p(x | z)", "z>x"),
    (r"P(Y = y) \prod_{j=1}^n P(X_j = x_j | Y = y)", "Y>X_1 Y>X_2"),
    (r"z \sim B(p) \\ y \sim \begin{cases} N(0, 1) & z = 0 \\ N(1, 1) & z = 1 \end{cases}", "z>y"),
    (r"p(x) = \frac1Z \exp(J x_1 x_2 + J x_2 x_3)", "x_1-x_2 x_2-x_3"),
    (r"E(v, h) = -v^\top W h", "h-v"),
    (r"a \sim N(0, 1) \\ y \sim Poisson(λ) \\ E(y) = a", "a>y"),
    (r"p(x, y) = p(y) p(x) = π_y N(x | μ_y)", "y>x"),
    (r"p(a, b) = \frac1Z \exp(a b) \\ Z = \sum_{a, b} \exp(a b)", "a-b"),
    # Definitions and noise
    (r"u_j \sim N(0, 1) \\ b_{0j} = 2 u_j \\ b_{1j} = 3 \\ y \sim N(b_{0,1}, b_{1,2})", "u_1>y"),
    (r"a \sim N(0, 1) \\ logit(p) = \log(p/(1 - p)) = a \\ y \sim Bern(p)", "a>y"),
    (r"a \sim N(0, 1) \\ b = 2a \\ \text{logit}(p) = b + c \\ y \sim B(p)", "a>y"),
    (
        r"a_t \sim N(0, 1) \\ s_t = s_{t-1} + 2 a_t \\ y_t \sim N(s_t, 1)",
        "a_1>y_1 a_1>y_2 a_2>y_2",
    ),
    (r"a_j \sim N(0, 1) \\ m = \sum_{j=1}^J a_j \\ y \sim N(m, 1)", "a_1>y a_2>y"),
    ("a ~ N(0, 1)\nm := 2 a\ny ~ N(m, 1)\nobserved m", "a>m m>y"),
    (r"y_t = ε_t + θ ε_{t-1} \\ ε_t \sim N(0, 1) \\ z_t \sim N(y_t, 1)", "ε_1>z_1 ε_1>z_2 ε_2>z_2"),
    (r"[a, b]_t = F [a, b]_{t-1} + ε_t", "a_1>b_1 a_2>b_2 a_1>a_2 a_1>b_2 b_1>a_2 b_1>b_2"),
    # Arrows
    ("a -> {b, c}; c <- d", "a>b a>c d>c"),
    ("a <-> b", "U_a_b>a U_a_b>b"),
    ("x_{t-1} -> x_t -> y_t", "x_1>x_2 x_1>y_1 x_2>y_2"),
    ("A - B - C", "A-B B-C"),
    # TeX
    (r"\\beta \\sim N(0, 1) \\\\ y \\sim N(\\beta, 1)", "β>y"),
    (r"\text{First guess } x \sim N(0, 1) \\ \overset{\sim}{x} \sim N(x, 1)", "x>x̃"),
    (r"r^c \sim N(0, 1) \\ r^t \sim N(r^c, 1) \\ Y^* \sim N(r^t, 1)", "r^c>r^t r^t>Y^*"),
    (r"\bz \sim N(0, I) \\ x \given \bz \sim N(Wz, I) % decoder", "z>x"),
    (r"\def\m{\mu} \m \sim N(0, 1) \text{ where } y \sim N(\m, 1) \tag{3}", "μ>y"),
    ("$$\nm = 2 a \\\\\n\\begin{bmatrix} a \\\\ b \\end{bmatrix}\n& \\sim N(0, S)\n$$", "a>b"),
    ("先验：$a \\sim N(0, 1)$，$y \\sim N(a, 1)$", "a>y"),
]
REFUSED = [
    ("P(a) P(b | a, c)", "no factor defines c"),
    ("θ ~ N(0, 1)\ny ~ N(theta, 1)", "no factor defines theta"),
    ("P(b) P(c | bb)", "no factor defines bb"),
    ("z_{first} ~ Cat(π)\nz_t ~ Cat(z_{t-1})", "no factor defines z_0"),
    ("a ~ N(0, 1)\nb ~ N(0, 1)\na < b", "couples a, b"),
    ("m = a + b", "nothing is random"),
    ("g(m) = a\ny ~ N(m, 1)", "not a link"),
    ("P(a) P(b | a)\nc -> b", "no arrow may point"),
    ("P(z) - f(y)", "which of its names are random"),
]


def at_two(source):
    sizes = dict.fromkeys(pgmdsl.parse(source).example_sizes, 2)
    return pgmdsl.parse(source, constants=sizes)


def links(model):
    lines = ("-".join(sorted(scope)) for scope in model.potentials if scope[1:])
    return sorted([*map(">".join, model.edges), *lines])


@pytest.mark.parametrize(("source", "expected"), READ)
def test_is_read(source, expected):
    assert links(at_two(source)) == sorted(expected.split())


@pytest.mark.parametrize(("source", "message"), REFUSED)
def test_is_refused(source, message):
    assert message in problems(source)[0].message


@pytest.mark.parametrize("source", [source for source, _ in READ])
def test_the_fix_leaves_a_clean_file_with_the_same_model(source):
    document = read_document(source)
    fixed, left, _ = fix(document, Settings(), unsafe=True)
    assert [
        found.message for found in left if found.severity == "error" or found.code == "assumed"
    ] == []
    assert meaning(fixed.model) == meaning(document.model)


@pytest.mark.parametrize(("source", "expected"), READ)
def test_formatting_and_converting_keep_the_model(source, expected, write):
    path = write(source)
    converted = run("convert", path, "--to", "pgm").out
    run("format", path)
    formatted = Path(path).read_text("utf-8")
    assert links(at_two(converted)) == links(at_two(formatted)) == sorted(expected.split())


def test_answers_begin_with_the_assumptions(write):
    path = write("y_i ~ N(m_i, s)\nm_i = a x_i\na ~ N(0, 1)")
    lines = ["fixed: s, x", "i runs over 1..n"]
    for command in ["report"], ["blanket"], ["moralize"], ["query", "y_1 ⊥ a"]:
        assert run(command[0], path, *command[1:]).out.split("\n")[1:3] == [f"  {s}" for s in lines]
        found = run(command[0], path, *command[1:], "--format=json").json
        assert (found["readings"], found["defined"]) == (lines, ["m"])
    assert answer("report", path, "--set=i=2")["variables"] == ["y_1", "y_2", "a"]


@st.composite
def with_definitions(draw):
    """Bits with random parents. A definition is the exclusive or of its arguments."""
    nodes = []
    for number in range(draw(st.integers(3, 6))):
        parents = draw(st.sets(st.integers(0, number - 1), max_size=3)) if number else set()
        nodes.append((sorted(parents), bool(parents) and draw(st.booleans())))
    x, y, *others = draw(st.permutations(range(len(nodes))))
    return nodes, x, y, others[: draw(st.integers(0, len(others)))], draw(st.randoms())


def joint_distribution(nodes, random):
    worlds = {(): 1.0}
    for parents, is_defined in nodes:
        chances, longer = {}, {}
        for world, weight in worlds.items():
            values = tuple(world[parent] for parent in parents)
            one = sum(values) % 2 if is_defined else chances.setdefault(values, random.random())
            longer |= {(*world, 1): weight * one, (*world, 0): weight * (1 - one)}
        worlds = longer
    return worlds


@given(with_definitions())
def test_an_independence_that_names_definitions_holds_in_the_numbers(case):
    nodes, x, y, given, random = case
    names, source = "abcdef", ""
    for name, (parents, is_defined) in zip(names, nodes):
        inside = ", ".join(names[parent] for parent in parents) or "0.5"
        source += f"{name} := xor({inside})\n" if is_defined else f"{name} ~ Bernoulli({inside})\n"
    worlds = joint_distribution(nodes, random)

    def chance(world, places):
        return sum(w for other, w in worlds.items() if all(other[p] == world[p] for p in places))

    holds = all(
        chance(w, [x, y, *given]) * chance(w, given)
        == pytest.approx(chance(w, [x, *given]) * chance(w, [y, *given]), abs=1e-12)
        for w in worlds
    )
    assert holds or not pgmdsl.parse(source).independent(
        names[x], names[y], [names[g] for g in given]
    )


def test_a_definition_whose_arguments_are_given_is_given():
    model = pgmdsl.parse("a ~ N(0, 1)\nm = 2 a\nx ~ N(m, 1)\ny ~ N(m, 1)")
    assert not model.independent("m", "y")
    assert model.independent("m", "y", "a")
    assert model.independent("x", "y", "m")
    with pytest.raises(pgmdsl.QuestionError, match="is a definition"):
        model.blanket("m")
