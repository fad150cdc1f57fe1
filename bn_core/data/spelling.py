"""Which state a cell spells."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence

from bn_core.data.numerals import number_text, plain_number
from bn_core.sheets import FORMULA

_SHEET_ERRORS = "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"
# "None" is not here: it is a common answer.
MISSING = frozenset(["", "?", "*", ".", "NA", "na", "N/A", "n/a", "NaN", "nan", "NULL", "<NA>", *_SHEET_ERRORS])
_BOOLEANS = {"true": ("t", "yes"), "false": ("f", "no")}
_GUARD = re.compile(f"'(?={FORMULA.pattern})")  # what our own downloads put before text that could start a formula


def unguarded(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if cell[:1] == "'" and _GUARD.match(cell) else cell


def cell_text(value: object) -> str:
    return number_text(value) if isinstance(value, float) else value if isinstance(value, str) else str(value)


def sense(text: str) -> Hashable:
    """Return what all spellings of one value share.

    >>> sense(" YES") == sense("yes"), sense("2.0") == sense("2")
    (True, True)
    """
    text = " ".join(unicodedata.normalize("NFC", text).casefold().split())
    # Long codes would collide as floats.
    return text if len(text) > 15 or (number := plain_number(text)) is None else number


def places(texts: Iterable[str], names: Sequence[str]) -> list[int | None]:
    """Return the place in `names` of the one name that each text spells, or None.

    >>> places(["f", "TRUE", "maybe"], ["T", "F"])
    [1, 0, None]
    """
    exact = {name: place for place, name in enumerate(names)}
    loose: dict[Hashable, int | None] = {}
    for place, name in enumerate(names):
        key = sense(name)
        loose[key] = None if key in loose else place
    for word, others in _BOOLEANS.items():
        loose.setdefault(word, next((loose[other] for other in others if other in loose), None))
    return [exact[text] if text in exact else loose.get(sense(text)) for text in texts]


def commonest(texts: Sequence[str], counts: Sequence[int]) -> list[str]:
    """Return one spelling of each value, the commonest, with numbers in order and then words in order.

    >>> commonest(["yes", "Yes", "10", "9.0", "NA"], [1, 5, 1, 1, 1])
    ['9', '10', 'Yes']
    """
    chosen: dict[Hashable, str] = {}
    for _, text in sorted(zip(counts, texts, strict=True), key=lambda pair: -pair[0]):
        if (text := text.strip()) not in MISSING:
            key = sense(text)
            chosen.setdefault(key, number_text(key) if isinstance(key, float) and "." in text else text)
    return [chosen[key] for key in sorted(chosen, key=lambda key: (isinstance(key, str), key))]
