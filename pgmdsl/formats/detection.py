"""What a file's first bytes say about its format and its encoding."""

import re
from codecs import BOM_UTF8

from pgmdsl.diagnostics import PgmError

_COMMENTS = r"(?:\s|(?://|[#%])[^\r\n]*|/\*.*?\*/)*+"
_ID = r'(?:"[^"]*"|[\w.]++)'

# None of these can begin a valid .pgm file.
_FIRST_WORDS = {
    "xdsl": r"\s*+(?=<).*?<smile\b",
    "xmlbif": r"\s*<(?:\?xml|!--|!DOCTYPE|(?i:BIF)\b)",
    "bif": _COMMENTS + r'(?:network|variable)\b\s*+(?:"[^"]*"|[^{}()|=~:_^\r\n]|\w)*+\s*\{',
    "net": _COMMENTS + r"(?:net|(?:discrete\s+|continuous\s+)?(?:node|class)\s+\w+)\s*\{",
    "uai": r"(?:\s|(?:#|c\b)[^\r\n]*)*+(?:BAYES|MARKOV)\s+[0-9#]",
    "dot": rf"{_COMMENTS}(?i:(?:strict\s+)?(?:di)?graph)\b\s*+{_ID}?\s*\{{",
    "modelstring": r"\s*+(?:\[[^\[\]()~\r\n]+\]\s*)++(?:\[|\Z)",
    "dagitty": (
        rf"\s*+(?:(?i:dag|pdag|mag|pag)\b\s*+{_ID}?\s*\{{"
        r'|bb\s*=\s*"'
        rf"|(?:{_ID}|[\s;{{}}])++(?:->|<-)"
        rf"|(?:{_ID}[\s;]*)++\[\s*(?:pos\s*=|(?:exposure|outcome|latent|adjusted)\s*[],])"
        r"|(?!(?:latent|observed|input)\b)[\w.%-]+[ \t]+[EOAU1][ \t]*(?:@-?[0-9]|[\r\n]))"
    ),
}

_XML_ENCODING = rb"""<\?xml[^>]*?\sencoding\s*=\s*["']([A-Za-z][\w.-]*)["']"""
_DOT_LATIN_1 = rb'(?i)\bcharset"?\s*=\s*"?(latin-?1|l1|iso[-_]?8859-1|iso-ir-100)\b'


def by_first_words(data: bytes) -> str:
    start = data[: 2**16].decode("utf-8-sig", "replace")
    matching = (name for name, words in _FIRST_WORDS.items() if re.match(words, start, re.DOTALL))
    return next(matching, "pgm")


def decode_as_declared(format: str, data: bytes) -> str:
    found = re.search(_DOT_LATIN_1, data) if format == "dot" else re.match(_XML_ENCODING, data)
    if not found or data.startswith(BOM_UTF8) or found[1].lower() in (b"utf-8", b"utf8"):
        return data.decode("utf-8-sig")
    encoding = found[1].decode()
    try:
        return data.decode(encoding)
    except (LookupError, UnicodeError):
        raise PgmError(
            f"the file declares the encoding {encoding}, and cannot be read in it; "
            "save it as UTF-8, and declare that"
        ) from None
