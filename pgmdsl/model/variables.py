"""Numbers the variables. A name is a shape and a key: `z_2_3` is `z_%d_%d` and (2, 3).

Names are formatted only when asked for, since a model may have millions.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, count, filterfalse
from typing import NamedTuple

from pgmdsl.model.terms import stem_of

Key = tuple[int, ...]

_INDEX = re.compile(r"(?<=_)(0|-?[1-9][0-9]{0,17})(?=_|'*\Z)")


def split_name(name: str) -> tuple[str, Key]:
    shape = name.replace("%", "%%")
    if "_" not in name:
        return shape, ()
    pieces = _INDEX.split(shape)
    return "%d".join(pieces[::2]), tuple(map(int, pieces[1::2]))


class Domain(NamedTuple):
    """The values of a variable."""

    kind: str  # "declared", "assumed", "real" or "unknown"
    size: int | None = None
    names: tuple[str, ...] = ()  # none when the states are 0, 1, 2, …

    @property
    def states(self) -> Sequence[str]:
        return self.names or [str(state) for state in range(self.size or 0)]

    def place_of(self, state: str) -> int | None:
        if self.names:
            return self.names.index(state) if state in self.names else None
        is_number = re.fullmatch(r"0|[1-9][0-9]{0,17}", state)
        return int(state) if is_number and int(state) < (self.size or 0) else None


ASSUMED_BINARY = Domain("assumed", 2)
REAL = Domain("real")
UNKNOWN = Domain("unknown")


class Variables:
    def __init__(self) -> None:
        self.shapes: list[str] = []
        self.keys: list[Key] = []
        self.members: dict[str, dict[Key, int]] = {}
        self.families: dict[str, list[str]] = {}  # from a stem to its shapes

    def __len__(self) -> int:
        return len(self.keys)

    def name(self, variable: int) -> str:
        return self.shapes[variable] % self.keys[variable]

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Only for a table that is complete."""
        return tuple(map(str.__mod__, self.shapes, self.keys))

    def find(self, name: str) -> int | None:
        shape, key = split_name(name)
        members = self.members.get(shape)
        return members.get(key) if members else None

    def define(self, name: str) -> int:
        shape, key = split_name(name)
        variable = self._members_of(shape).setdefault(key, len(self.keys))
        if variable == len(self.keys):
            self.shapes.append(shape)
            self.keys.append(key)
        return variable

    def define_all(self, shape: str, keys: Iterable[Key]) -> None:
        known = self.members.get(shape, {})
        if fresh := sorted(dict.fromkeys(filterfalse(known.__contains__, keys))):
            self._members_of(shape).update(zip(fresh, count(len(self.keys))))
            self.shapes += [shape] * len(fresh)
            self.keys += fresh

    def shapes_under(self, shape: str) -> list[str]:
        """The shape itself if it is defined, or else those that add indices to it."""
        if shape in self.members:
            return [shape]
        longer = f"{shape}_%d"
        return [
            other for other in self.families.get(stem_of(shape), ()) if other.startswith(longer)
        ]

    def family(self, name: str) -> list[int]:
        """The variable with this name, or else the members of the family with this name."""
        variable = self.find(name)
        if variable is not None:
            return [variable]
        shape, key = split_name(name)
        members = chain.from_iterable(self.members[s].items() for s in self.shapes_under(shape))
        return [member for other, member in members if other[: len(key)] == key]

    def _members_of(self, shape: str) -> dict[Key, int]:
        if shape not in self.members:
            self.members[shape] = {}
            if shape.endswith("_%d") and shape.replace("_%d", "") == stem_of(shape):
                self.families.setdefault(stem_of(shape), []).append(shape)
        return self.members[shape]
