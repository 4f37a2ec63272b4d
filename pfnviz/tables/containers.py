"""From a file to its bytes and its text: compression and encodings."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import zipfile
import zlib
from types import ModuleType
from typing import IO, Any

import chardet

from pfnviz.errors import InputError
from pfnviz.paths import user_path
from pfnviz.tables import limits

Source = str | os.PathLike[str] | IO[Any]  # a path or an open file

_COMPRESSIONS: dict[bytes, ModuleType] = {  # by the pattern of a file's first bytes
    b"\x1f\x8b": gzip,
    rb"BZh\d1AY": bz2,
    b"\xfd7zXZ": lzma,
}
_ZIP_START = b"PK\x03\x04"
_CHECKED_AT_ONCE = 2**20  # characters
# Among more encodings than these, chardet guesses wrong on short files.
_USUAL_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "windows-1252")


def load(source: Source) -> bytes:
    """The bytes of a path or an open file, unpacked. No more than the limit is ever read."""
    try:
        content = _read_source(source)
        for start, compression in _COMPRESSIONS.items():
            if re.match(start, content):
                content = _read_within_limit(compression.open(io.BytesIO(content)))
        if content.startswith(_ZIP_START):
            return _unzipped(content)
        return content
    except (OSError, EOFError, RuntimeError, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"The file cannot be read: {error}") from error


def is_workbook(content: bytes) -> bool:
    """Whether the bytes that `load` returned are an xlsx file. That is the only zip file that it leaves packed."""
    return content.startswith(_ZIP_START)


def _read_source(source: Source) -> bytes:
    if isinstance(source, str | os.PathLike):
        with user_path(source).open("rb") as file:
            return _read_within_limit(file)
    if hasattr(source, "read"):
        return _read_within_limit(source)
    raise InputError(f"A table is a path or an open file, not a {type(source).__name__}.")


def _read_within_limit(file: IO[Any]) -> bytes:
    content = file.read(limits.LIMITS["bytes"] + 1)
    limits.check(bytes=len(content))
    return content.encode() if isinstance(content, str) else content


def _unzipped(content: bytes) -> bytes:
    """The only file in a zip archive. A workbook is returned as it is."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    if any(name == "[Content_Types].xml" or name.startswith("xl/") for name in archive.namelist()):
        unpacked = sum(member.file_size for member in archive.infolist())
        limits.check(bytes=unpacked / limits.XML_SHARE)
        return content
    files = [item for item in archive.infolist() if not item.is_dir() and not item.filename.startswith("__MACOSX")]
    if len(files) == 1:
        inner = _read_within_limit(archive.open(files[0]))
        if not inner.startswith(_ZIP_START):
            return inner
    raise InputError("A zip file must hold exactly one CSV, Parquet or ARFF file. Unpack it, or save it as CSV.")


def as_utf8(content: bytes, encoding: str | None, notes: list[str]) -> bytes:
    """The text in UTF-8, with every line ending as a newline. If no `encoding` is given, it is found out.

    It stays bytes, as the parser needs them, and as one emoji makes a Python string take four times their memory.
    """
    name = encoding or chardet.detect(content, include_encodings=_USUAL_ENCODINGS, max_bytes=len(content))["encoding"]
    if name is None:
        raise InputError(
            "The file holds so many control characters that it is probably not text. If it is, set its encoding, "
            "such as utf-8. Otherwise save it as CSV, xlsx or Parquet."
        )
    name = name.lower()
    try:
        if codecs.lookup(name).name in ("ascii", "utf-8", "utf-8-sig"):
            _check_utf8(content)
        else:
            content = content.decode(name).encode()
    except LookupError:
        raise InputError(f"There is no encoding named {name!r}. Try utf-8, utf-16 or windows-1252.") from None
    except UnicodeError:
        raise _not_text(name) from None
    if b"\0" in content:
        line = content.count(b"\n", 0, content.index(b"\0")) + 1
        raise _not_text(f"{name}: line {line:,} holds a NUL character")
    is_a_guess = not encoding and name == "windows-1252"
    advice = " It is not UTF-8; if letters look wrong, set the encoding." if is_a_guess else ""
    notes.append(f"Encoding: {name}.{advice}")
    content = content.removeprefix(codecs.BOM_UTF8).removeprefix(codecs.BOM_UTF8)  # some programs add a second
    return content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _check_utf8(content: bytes) -> None:
    """Raise a `UnicodeError` unless the bytes are UTF-8."""
    text = io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")
    while text.read(_CHECKED_AT_ONCE):
        pass


def _not_text(encoding: str) -> InputError:
    return InputError(f"The file is not text in {encoding}. Set its encoding, or save it as CSV, xlsx or Parquet.")
