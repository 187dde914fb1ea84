"""What the linter is asked to do."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, get_args

from pgmdsl.diagnostics import PgmError, Severity
from pgmdsl.lint.catalog import RULES, STRUCTURAL, known_code
from pgmdsl.messages.wording import did_you_mean

_KEYS = ["select", "ignore", "exclude", "severity", "many-parents", "large-clique", "data"]


class Settings(NamedTuple):
    select: frozenset[str] = frozenset(RULES)
    ignore: frozenset[str] = frozenset()
    severity: Mapping[str, Severity] = RULES
    many_parents: int = 5
    large_clique: int = 100_000_000
    exclude: tuple[str, ...] = ()
    root: str = "."  # the folder that `exclude` and `data` start from
    data: Mapping[str, str] = {}  # from patterns for BUGS models to their data files

    def is_on(self, code: str) -> bool:
        return code in STRUCTURAL or (code in self.select and code not in self.ignore)

    def narrowed(self, select: Iterable[str] | None, ignore: Iterable[str]) -> "Settings":
        """With the options of a command line, which win over a file's."""
        if select is None:
            return self._replace(ignore=self.ignore | _optional(ignore))
        return self._replace(select=frozenset(map(known_code, select)), ignore=_optional(ignore))


def _optional(codes: Iterable[str]) -> frozenset[str]:
    for code in (codes := list(map(known_code, codes))):
        if code in STRUCTURAL:
            raise PgmError(f"`{code}` is structural, and is always an error")
    return frozenset(codes)


def read_settings(table: Mapping[str, Any], root: str) -> Settings:
    """From the table in a settings file."""
    for key in table:
        if key not in _KEYS:
            raise PgmError(f"unknown key `{key}`{did_you_mean(key, _KEYS) or _listing()}")
    default = Settings()
    return Settings(
        frozenset(map(known_code, _strings(table, "select", default.select))),
        _optional(_strings(table, "ignore", ())),
        RULES | _severities(table.get("severity", {})),
        _number(table, "many-parents", default.many_parents),
        _number(table, "large-clique", default.large_clique),
        _strings(table, "exclude", ()),
        root,
        _data_files(table.get("data", {})),
    )


def _listing() -> str:
    return f"; the keys are {', '.join(_KEYS)}"


def _strings(table: Mapping[str, Any], key: str, default: Iterable[str]) -> tuple[str, ...]:
    value = table.get(key, list(default))
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise PgmError(f"`{key}` is a list of strings")
    return tuple(value)


def _number(table: Mapping[str, Any], key: str, default: int) -> int:
    value = table.get(key, default)
    if type(value) not in (int, float) or not 1 <= value < 1e300 or value % 1:
        raise PgmError(f"`{key}` is a whole number, 1 or more")
    return int(value)


def _data_files(table: Any) -> dict[str, str]:
    if not isinstance(table, dict) or not all(isinstance(path, str) for path in table.values()):
        raise PgmError('`data` is a table from models to data files: "rats.bug" = "rats.R"')
    return table


def _severities(table: Any) -> dict[str, Severity]:
    if not isinstance(table, dict) or not all(v in get_args(Severity) for v in table.values()):
        raise PgmError('`severity` is a table from rules to "error", "warning" or "hint"')
    _optional(table)
    return table
