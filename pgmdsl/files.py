"""Reading and writing files."""

import os
import re
import sys
from typing import NamedTuple

from pgmdsl import formats
from pgmdsl.diagnostics import Lines, PgmError

LARGEST_FILE = 64 * 2**20  # bytes, after unpacking

_NETPBM = re.compile(rb"P[1-6]\s+(?:#[^\r\n]*\s+)*[0-9]+\s+(?:#[^\r\n]*\s+)*[0-9]")


class IsAnImage(PgmError):
    """Netpbm greyscale images are also called `.pgm`."""


class Source(NamedTuple):
    path: str  # as messages name it
    text: str
    format: str
    has_byte_order_mark: bool = False
    is_rewritable: bool = False  # a plain file, neither packed nor standard input


def is_image(data: bytes) -> bool:
    return bool(_NETPBM.match(data, 0, 4096))


def read_source(path: str, format: str | None = None) -> Source:
    """`-` is standard input. With no format given, the name tells, or else the first words."""
    shown = "<stdin>" if path == "-" else path
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise PgmError(f"cannot read {shown}: {(error.strerror or str(error)).lower()}") from None
    if is_packed := data.startswith(b"\x1f\x8b"):
        data = _unpack(data, shown)
    if len(data) > LARGEST_FILE:
        raise PgmError(f"{shown} is too large: the limit is {LARGEST_FILE // 2**20} MiB")
    if is_image(data):
        raise IsAnImage(f"{shown} is a Netpbm image, not a model")
    format = format or formats.detect(path.removesuffix(".gz"), data)
    try:
        text = formats.decode(format, data)
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode("latin-1")
        line = Lines(before).locate(len(before))[0] + 1
        problem = f"byte 0x{error.object[error.start]:02X} on line {line}"
        raise PgmError(f"{shown} is not UTF-8 text ({problem}); save it as UTF-8") from None
    if "\0" in text:
        raise PgmError(f"{shown} is not UTF-8 text (it has NUL bytes); save it as UTF-8")
    return Source(
        shown, text, format, data.startswith(b"\xef\xbb\xbf"), path != "-" and not is_packed
    )


def _unpack(data: bytes, shown: str) -> bytes:
    import gzip
    import io
    import zlib

    try:
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(LARGEST_FILE + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise PgmError(f"cannot unpack {shown}: {error}") from None


def rewrite(source: Source, text: str) -> None:
    write_atomically(
        source.path, text.encode("utf-8-sig" if source.has_byte_order_mark else "utf-8")
    )


def write_output(path: str, data: bytes, inputs: list[str]) -> None:
    """For `-o`, which must not name a file that was read."""
    for other in inputs:
        if os.path.exists(other) and os.path.exists(path) and os.path.samefile(path, other):
            raise PgmError(f"{path} is the input, and would be lost; choose another name")
    write_atomically(path, data)


def write_atomically(path: str, data: bytes) -> None:
    """Replace a file whole or not at all, through any link, keeping its permissions."""
    import contextlib
    import shutil

    target = os.path.realpath(path)
    temporary = os.path.join(os.path.dirname(target), f".pgmdsl-{os.urandom(6).hex()}.tmp")
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe
            with open(path, "wb") as file:
                file.write(data)
            return
        with open(temporary, "xb") as file:
            if os.path.exists(target):
                shutil.copymode(target, temporary)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, target)
    except OSError as error:
        raise PgmError(f"cannot write {path}: {(error.strerror or str(error)).lower()}") from None
    finally:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
