"""Other formats, to and from the one model. Each is imported only when it is used."""

from pgmdsl.diagnostics import PgmError
from pgmdsl.model.factorization import Built

READABLE = ("pgm",)


def detect(path: str, data: bytes) -> str:
    return "pgm"


def decode(format: str, data: bytes) -> str:
    return data.decode("utf-8-sig")


def read(format: str, text: str) -> Built:
    raise PgmError(f"unknown format {format}")
