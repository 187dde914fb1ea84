"""Random models with open sizes, and random claims about them, as text."""


def shifted(name, shift):
    return f"{name}{shift:+}" if shift else name


def lagged_chain(random):
    """One to three series, each with a few parents at earlier times, or earlier in the list."""
    series = ["x", "y", "z"][: random.choice([1, 2, 2, 3])]
    lines = []
    for place, name in enumerate(series):
        options = [(other, lag) for other in series for lag in (1, 1, 2, 3, 4)]
        options += [(other, 0) for other in series[:place]] * 4
        parents = sorted(set(random.sample(options, random.choice([1, 1, 2, 2, 3]))))
        start = max(lag for _, lag in parents)
        if start:
            lines.append(f"for t in 1..{start}: P({name}[t])")
        listed = ", ".join(f"{other}[{shifted('t', -lag)}]" for other, lag in parents)
        lines.append(f"for t in {start + 1}..T: P({name}[t] | {listed})")
    return "\n".join(lines), series


def chain_claim(random, series):
    """Two members or stretches, given a few members near them, or a window that may cut."""

    def member(shifts):
        if random.random() < 0.15:
            return f"{random.choice(series)}[{random.choice(['1', '2', 'T', 'T-1'])}]"
        return f"{random.choice(series)}[{shifted('t', random.choice(shifts))}]"

    if random.random() < 0.5:
        width = random.randint(0, 3)
        window = f"t..t+{width}" if width else "t"
        given = [f"{name}[{window}]" for name in series if random.random() < 0.85]
        past = random.choice([member(range(-3, 0)), f"{random.choice(series)}[1..t-1]"])
        after = range(width + 1, width + 4)
        future = random.choice([member(after), f"{random.choice(series)}[t+{width + 1}..T]"])
    else:
        past, future = member(range(-4, 1)), member(range(5))
        given = [member(range(-3, 4)) for _ in range(random.randint(0, 3))]
        given += [random.choice(series)] if random.random() < 0.2 else []
    return f"{past} ⊥ {future}" + (f" | {', '.join(given)}" if given else "")
