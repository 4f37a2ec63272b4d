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
from pathlib import Path
from typing import Any

from pfnviz.errors import InputError
from pfnviz.tables import limits

_PACKED: dict[bytes, Any] = {b"\x1f\x8b": gzip, rb"BZh\d1AY": bz2, b"\xfd7zXZ": lzma}
_XML_SHARE = 8  # a workbook's XML may be this many times the limit in bytes
_MARKS = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}


def _bounded(stream: Any) -> bytes:
    content = stream.read(limits.LIMITS["bytes"] + 1)
    limits.check(bytes=len(content))
    return content.encode() if isinstance(content, str) else content


def is_workbook(content: bytes) -> bool:
    """Of bytes that `load` returned, which unpacks every other zip file."""
    return content.startswith(b"PK\x03\x04")


def load(source: Any) -> bytes:
    """The bytes of a path or an open file, unpacked. No more than the limit is ever read."""
    try:
        if isinstance(source, str | os.PathLike):
            with Path(source).expanduser().open("rb") as file:
                content = _bounded(file)
        elif hasattr(source, "read"):
            content = _bounded(source)
        else:
            raise InputError(f"A table is a path or an open file, not a {type(source).__name__}.")
        for magic, module in _PACKED.items():
            if re.match(magic, content):
                content = _bounded(module.open(io.BytesIO(content)))
        return _unzipped(content) if is_workbook(content) else content
    except (OSError, EOFError, RuntimeError, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"The file cannot be read: {error}") from error


def _unzipped(content: bytes) -> bytes:
    archive = zipfile.ZipFile(io.BytesIO(content))
    if "xl/workbook.xml" in archive.namelist():
        limits.check(bytes=sum(member.file_size for member in archive.infolist()) / _XML_SHARE)
        return content
    members = [item for item in archive.infolist() if not item.is_dir() and not item.filename.startswith("__MACOSX")]
    if len(members) != 1 or is_workbook(inner := _bounded(archive.open(members[0]))):
        raise InputError("A zip file must hold exactly one CSV, Parquet or ARFF file. Unpack it, or save it as CSV.")
    return inner


def decode(content: bytes, encoding: str | None, notes: list[str]) -> str:
    """The text, with every line ending as a newline."""
    if encoding is None:
        encoding = next((name for mark, name in _MARKS.items() if content.startswith(mark)), None)
    if encoding is None:
        start = content[:2000]
        even, odd = start[::2].count(0), start[1::2].count(0)
        if max(even, odd) > len(start) / 4:
            encoding = "utf-16-be" if even > odd else "utf-16-le"
    for name in [encoding] if encoding else ["utf-8", "windows-1252"]:
        try:
            text = content.decode(name).removeprefix("\ufeff")
        except UnicodeError:
            continue
        except LookupError:
            raise InputError(f"There is no encoding named {name!r}. Try utf-8, utf-16 or windows-1252.") from None
        if "\0" not in text:
            guess = name == "windows-1252" and not encoding
            notes.append(f"Encoding: {name}." + " It is not UTF-8; if letters look wrong, set the encoding." * guess)
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(
        f"The file is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. Set its encoding, or save it as CSV, "
        "xlsx, Parquet or ARFF."
    )
