"""Random indexed models with the open sizes N and M, as text."""


def _shifted(name, shift):
    return f"{name}{shift:+}" if shift else name


def lagged_chains(random):
    series, lines = ["x", "y", "z"][: random.randint(1, 3)], []
    for place, name in enumerate(series):
        options = [(other, lag) for other in series for lag in (1, 1, 2, 3)]
        options += [(other, 0) for other in series[:place]] * 4
        parents = sorted(set(random.sample(options, random.randint(1, 3))))
        start = max(lag for _, lag in parents)
        listed = [f"{other}[{_shifted('t', -lag)}]" for other, lag in parents]
        if place and random.random() < 0.15:
            listed = [f"{series[0]}[1..t-1]"]
        if start:
            lines.append(f"for t in 1..{start}: P({name}[t])")
        lines.append(f"for t in {start + 1}..N: P({name}[t] | {', '.join(listed)})")
    if random.random() < 0.2:
        lines.append(random.choice(["P(e | x[N])", "P(e | x[1], x[N])", "P(e) ψ(e, x[N])"]))
    return lines, series


_FIRST = [
    "∏_{i=1}^N P(x_i | g)",
    "∏_{i=1}^N P(x_i)",
    "P(x[1] | g)\nfor i in 2..N: P(x[i] | x[i-1], g)",
    "P(x[N])\nfor i in 1..N-1: P(x[i] | x[i+1])",
    "∏_{i=1}^N P(x_i | x_{<i})",
    "input x_0\n∏_{i=1}^N P(x_i | x_{i-1})",
    "input x_0, x_{-1}\n∏_{i=1}^N P(x_i | x_{i-2:i-1})",
    "P(x_1, ..., x_N | g)",
    "for i in 1..N: ψ(x[i])",
    "for i in 1..N, k in i+1..N: ψ(x_i, x_k)\nfor i in 1..N: ψ(x_i)",
    "for i in 1..N: ψ(x_i, g)",
]
_SECOND = [
    "∏_{j=1}^M P(y_j | x)",
    "∏_{j=1}^M P(y_j | x_N, g)",
    "P(y[1])\nfor j in 2..M: P(y[j] | y[1..j-1], x[1])",
    "∏_{j=1}^M P(y_j)",
    "∏_{j=1}^M P(y_j | g)",
]
_THIRD = [
    "∏_{i=1}^N ∏_{j=1}^M P(z_{ij} | x_i, y_j)",
    "∏_{i=1}^N ∏_{j=1}^M P(w_{ij} | x_i) P(z_{ij} | y_{w_{ij}})",
    "for i in 1..N, k in 1..i-1: P(z[i, k] | x[i], x[k])",
    "for i in 1..N: P(z[i] | y[x[i]])",
    "for i in 1..N-1: P(z[i] | x[i..i+1], y[M])",
    "for i in 1..N: P(z[i], w[i] | x[N+1-i], y[1])",
    "for i in 1..N: P(z[i] | x[1..i], g)",
    "for i in 1..N: P(z[i, 1] | x[i])\nfor i in 1..N, j in 2..M: P(z[i, j] | z[i, j-1], y[j])",
    "for i in 1..N, j in 1..M: P(w[i, j] | y[j])\nfor i in 1..N: P(z[i] | w[i, :], x[i])",
    "for i in 1..N, j in 1..M: ψ(z[i, j], x[i], y[j])",
]


def plates(random):
    """Nested, crossed and triangular."""
    return ["P(g)", *map(random.choice, (_FIRST, _SECOND, _THIRD))], ["g", "x", "y", "z"]


def grids(random):
    steps = random.sample([(0, 1), (1, 0), (1, 1), (0, 2), (1, -1)], random.randint(1, 3))
    if random.random() < 0.6:
        lines = ["for i in 1..N, j in 1..M: ψ(x[i, j])"] if random.random() < 0.5 else []
        lines += ["for i in 1..N, j in 1..M: P(y[i, j] | x[i, j])"] if lines else []
        for down, across in steps:
            rows = f"i in 1..{_shifted('N', -down)}"
            columns = f"j in {1 - min(across, 0)}..{_shifted('M', -max(across, 0))}"
            other = f"x[{_shifted('i', down)}, {_shifted('j', across)}]"
            lines.append(f"for {rows}, {columns}: ψ(x[i, j], {other})")
        return lines, []
    corner = random.choice(["", ", x[i-1, j-1]"])
    return [
        "P(x[1, 1])\nfor j in 2..M: P(x[1, j] | x[1, j-1])\nfor i in 2..N: P(x[i, 1] | x[i-1, 1])",
        f"for i in 2..N, j in 2..M: P(x[i, j] | x[i-1, j], x[i, j-1]{corner})",
    ], ["x"]


def random_model(random):
    lines, families = random.choice([lagged_chains, plates, plates, grids])(random)
    for family in families:
        if random.random() < 0.25:
            lines.append(f"observed {family}")
        if random.random() < 0.25:
            lines.append(f"var {family}: {random.choice(['3', 'K'])}")
    return "\n".join(lines)
