"""Numbers from text and back. Arrow does both several times as fast as numpy, given many tables at once."""

import itertools
import re
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa

from bn_core.distributions import Array
from bn_core.formats import limits
from bn_core.formats.declarations import Blame
from bn_core.formats.scanner import excerpt
from bn_core.node import Node
from bn_core.wording import counted

NUMBER = re.compile(r"[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?")
WORD = re.compile(r"[^\s,()]++")
_NUMBERS = re.compile(rf"[\s,()]*+(?:(?:{NUMBER.pattern}|nan)(?:[\s,()]++|\Z))*+")
_RARE_SPACE = re.compile(r"[^\S\0-\x7f]")
_GAPS = bytes(code for code in range(128) if not WORD.match(chr(code)))
_IS_GAP = bytes(code in _GAPS for code in range(256))
_TEXT, _FLOAT = pa.string(), pa.float64()
_DECIMAL_COMMA = re.compile(r"(?<![\d.])\d++,\d++(?!\.)")


def parse_numbers(texts: Sequence[str], counts: Sequence[int] | None, blame: Blame) -> Array:
    """Return the numbers of all the texts, end to end, whatever commas, brackets and white space part them.

    `counts` says how many each text must hold.

    >>> parse_numbers(["(0.2, 0.8)", "", "1e-3"], [2, 0, 1], blame=None).tolist()
    [0.2, 0.8, 0.001]
    """
    words, found = _words(texts)
    if counts is not None and found != list(counts):
        at = next(at for at, count in enumerate(counts) if found[at] != count)
        raise blame(at, _stray_fault(texts[at]) or count_fault(found[at], counts[at], texts[at]))
    try:
        return words.cast(_FLOAT).to_numpy()
    except ValueError:
        raise next(blame(at, fault) for at, text in enumerate(texts) if (fault := _stray_fault(text))) from None


def _words(texts: Sequence[str]) -> tuple[pa.StringArray, list[int]]:
    """Return all the words, and how many each text has. Arrow keeps words end to end, with the offset of each."""
    line = _ascii(" ".join(["", *texts, ""]))
    gaps = np.frombuffer(line.translate(_IS_GAP), bool)
    limits.check_cells(int(np.count_nonzero(changes := gaps[1:] != gaps[:-1])) // 2)
    edges = changes.nonzero()[0]
    starts, offsets = edges[::2], np.zeros(len(edges) // 2 + 1, np.int32)
    np.subtract(edges[1::2], starts, out=offsets[1:], casting="unsafe").cumsum(out=offsets[1:])
    before = edges.searchsorted([0, *itertools.accumulate([len(text) + 1 for text in texts])]) // 2
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(line.translate(None, _GAPS))]
    return pa.Array.from_buffers(_TEXT, len(starts), buffers), (before[1:] - before[:-1]).tolist()


def _ascii(text: str) -> bytes:
    return (text if text.isascii() else _RARE_SPACE.sub(" ", text)).encode("ascii", "replace")


def stray_word(text: str) -> re.Match[str] | None:
    """Find the first word that is not a number."""
    numbers = _NUMBERS.match(text)
    assert numbers
    return WORD.match(text, numbers.end())


def _stray_fault(text: str) -> str:
    if not (stray := stray_word(text)):
        return ""
    return f"has {'quoted text' if chr(34) in stray[0] else excerpt(stray[0])} for a number"


def count_fault(found: int, needed: int, text: str = "") -> str:
    commas = found > needed and "." not in text and _DECIMAL_COMMA.search(text)
    hint = ". Write decimals with a point, not a comma" if commas else ""
    return f"has {counted(found, 'number')}, not {needed:,}{hint}"


def row_texts(nodes: Iterable[Node], separator: str = " ") -> dict[str, list[str]]:
    """Spell each row of each finished table, with the fewest digits that read back exactly.

    >>> row_texts([Node("A", ["T", "F"], ["B"], [[0.1, 0.9], [1, 0]]), Node("B", ["T", "F"])])
    {'A': ['0.1 0.9', '1 0']}
    """
    import pyarrow.compute as pc  # only on demand, to keep start-up quick

    if not (tables := {node.name: table for node in nodes if (table := node.table) is not None}):
        return {}
    widths = [table.shape[-1] for table in tables.values()]
    counts = [table.size // table.shape[-1] for table in tables.values()]
    cells = pa.array(np.concatenate(list(tables.values()), axis=None)).dictionary_encode()  # few numbers differ
    words = cells.dictionary.cast(_TEXT).take(cells.indices)
    rows = pa.ListArray.from_arrays(np.repeat([0, *widths], [1, *counts]).cumsum(dtype=np.int32), words)
    texts = iter(pc.binary_join(rows, separator).to_numpy(zero_copy_only=False).tolist())
    return {name: list(itertools.islice(texts, count)) for name, count in zip(tables, counts, strict=True)}


def nested(rows: Sequence[str], sizes: Sequence[int], separator: str) -> str:
    """Bracket the rows, and then the groups of them that each parent makes.

    >>> nested(["a", "b", "c", "d"], [2, 2], " ")
    '(((a) (b)) ((c) (d)))'
    """
    for size in reversed(sizes):
        rows = [f"({group})" for group in map(f"){separator}(".join, zip(*[iter(rows)] * size, strict=True))]
    return f"({rows[0]})"
