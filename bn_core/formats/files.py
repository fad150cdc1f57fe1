"""From paths and bytes to documents, and back: what is the same for every format."""

import gzip
import io
import secrets
import shutil
import warnings
import zlib
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from bn_core.document import Document
from bn_core.errors import Error, FormatError
from bn_core.formats import limits
from bn_core.formats.catalogue import FORMATS, Format
from bn_core.network import Network, check_network
from bn_core.wording import listing

_GZIP_MAGIC = b"\x1f\x8b"


@dataclass(frozen=True)
class Saved:
    """The bytes of a file, and a sentence for each thing that was converted or left out."""

    data: bytes
    remarks: tuple[str, ...]


def read(path: str | Path) -> Network:
    """Return the network in a file of any known format, gzipped or not."""
    path = Path(path)
    try:
        with path.open("rb") as file:
            data = _up_to_limit(file)
    except (OSError, ValueError) as error:
        raise FormatError(f"Cannot read {path}: {os_cause(error)}.") from None
    return load(data, path.name).network


def write(net: Network, path: str | Path) -> None:
    """Save `net` in the format that the suffix names, and warn of whatever that format cannot hold."""
    check_network(net)
    path = Path(path)
    saved = dump(Document(net), path.name)
    try:
        _replace_file(path.resolve(), saved.data)
    except (OSError, ValueError, RuntimeError) as error:  # the last is a loop of symbolic links
        raise FormatError(f"Cannot write {path}: {os_cause(error)}.") from None
    for remark in saved.remarks:
        warnings.warn(remark, stacklevel=2)


def load(data: bytes, filename: str) -> Document:
    """Return the document in `data`. The file's name serves in messages, and names a network that has no name."""
    try:
        text = text_of(data)
        document = _recognised(text, filename).parse(text)
    except Error as error:
        raise FormatError(f"Cannot read {filename}. {error}") from None
    if document.network.name:
        return document
    return replace(document, network=document.network.replace(name=PurePath(_without_gz(filename)).stem))


def dump(document: Document, suffix: str) -> Saved:
    """Return `document` as a file in the format of `suffix`, such as ".bif" or ".bif.gz". A whole name will do too."""
    if not (chosen := _by_suffix(suffix)):
        raise FormatError(f"The suffix of {suffix!r} names no format. The formats are {_known()}, with or without .gz.")
    data = chosen.render(document).encode(errors="backslashreplace")  # for half a surrogate pair
    remarks = tuple(chosen.remarks(document))
    try:
        limits.check_bytes(len(data))
        limits.check_nodes(len(document.network))
        limits.check_arcs(len(document.network.arcs))
        limits.check_parts(sum(len(node.states) for node in document.network.nodes), "states")
    except FormatError as error:
        remarks += (f"Beliefboard will not be able to open this file. {error}",)
    # With no time stamp, the same document always gives the same bytes.
    return Saved(data if suffix == _without_gz(suffix) else gzip.compress(data, 6, mtime=0), remarks)


def text_of(data: bytes) -> str:
    """Return the text in a file's bytes, which may be gzipped."""
    return decoded(_unpacked(data))


def _up_to_limit(file: io.BufferedIOBase) -> bytes:
    """Read to the end, or to just past the limit. One `read` of that size would reserve it all, for any file."""
    buffer = io.BytesIO()
    while buffer.tell() <= limits.MAX_BYTES and (chunk := file.read(2**18)):
        buffer.write(chunk)
    return buffer.getvalue()


def _unpacked(data: bytes) -> bytes:
    limits.check_bytes(len(data))
    if data.startswith(_GZIP_MAGIC):
        try:
            data = _up_to_limit(gzip.GzipFile(fileobj=io.BytesIO(data)))
        except (EOFError, OSError, zlib.error):
            raise FormatError("The gzip data is cut short or damaged.") from None
        limits.check_bytes(len(data))
    return data


def decoded(data: bytes) -> str:
    if data.isascii():
        return data.decode()
    from bs4 import UnicodeDammit  # only on demand, to keep start-up quick

    # This goes by the byte-order mark and then in order. A statistical guess can garble sound UTF-8.
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup or ""


def _recognised(text: str, filename: str) -> Format:
    if not text or text.isspace():
        raise FormatError("The file is empty.")
    if "\0" in text[:1000]:
        raise FormatError("It is not text. If it is a model, save it in a text format, as UTF-8.")
    if chosen := next((each for each in FORMATS if each.opening.match(text)), None):
        return chosen
    # Where the content fits no format, the reader that the suffix names can best say what is wrong.
    if (chosen := _by_suffix(filename)) and not chosen.reads_prose:
        return chosen
    raise FormatError(f"It is in no known format. The formats are {_known()}.")


def _by_suffix(filename: str) -> Format | None:
    return next((each for each in FORMATS if _without_gz(filename).lower().endswith(each.suffixes)), None)


def _without_gz(filename: str) -> str:
    return filename[:-3] if filename.lower().endswith(".gz") else filename


def _known() -> str:
    return listing(f"{each.name} ({each.suffixes[0]})" for each in FORMATS)


def os_cause(error: Exception) -> str:
    return (getattr(error, "strerror", None) or str(error)).lower()


def _replace_file(path: Path, data: bytes) -> None:
    """Write beside `path` and then rename, so that a failure leaves the old file whole."""
    scratch = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        scratch.write_bytes(data)
        if path.is_file():
            path.open("ab").close()  # a rename alone would go through a file's write protection
            shutil.copymode(path, scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
