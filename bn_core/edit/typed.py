"""Numbers as people type them."""

import math
import re
from fractions import Fraction

from bn_core.errors import ModelError

_DECIMAL = r"[+−-]?(?:\d{1,400}(?:[.,]\d{0,400})?|[.,]\d{1,400})(?:[eE][+−-]?\d{1,3})?"
_NUMBER = re.compile(rf"({_DECIMAL})\s*(?:(%)|/\s*({_DECIMAL}))?")
_THOUSANDS = re.compile(r"[+−-]?[1-9]\d{0,2},\d{3}")


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def probability(text: str) -> float:
    """Read a typed cell; a blank gives NaN. Numbers above 1 pass, so that a row of counts can be normalised.

    >>> [probability(text) for text in ("0.25", "0,25", "25%", "1/4")]
    [0.25, 0.25, 0.25, 0.25]
    """
    if (number := _number(text)) < 0 or number >= 1e15:
        raise ModelError(f"{text.strip()[:40]} cannot be a probability.")
    return number


def utility(text: str) -> float:
    """Read a typed utility or weight, which may be negative. A blank gives NaN.

    >>> utility("−70"), utility("2,5")
    (-70.0, 2.5)
    """
    if _THOUSANDS.fullmatch(text := text.strip()):
        raise ModelError(f"{text} can be read in two ways. Type {text.replace(',', '')} or {text.replace(',', '.')}.")
    if not _NUMBER.fullmatch(text or "0") or math.isinf(number := _number(text)):
        raise ModelError(f"“{text[:40]}” is not a number. Type it like 200 or -7.5, with no unit or separator.")
    return number


def _number(text: str) -> float:
    if not (text := text.strip()):
        return math.nan
    if not (match := _NUMBER.fullmatch(text)):
        raise ModelError(f"“{text[:40]}” is not a number. Type it like 0.25 or 0,25 or 25% or 1/4.")
    parts = match[1], "100" if match[2] else match[3] or "1"
    top, bottom = (Fraction(part.replace(",", ".").replace("−", "-")) for part in parts)
    return math.inf if bottom == 0 or abs(top / bottom) > 1e300 else float(top / bottom)


def percentage(text: str) -> float:
    """Read a field that asks for a percentage, and return the probability.

    >>> [percentage(text) for text in ("80", "80 %", "4/5", "0,5")]
    [0.8, 0.8, 0.8, 0.005]
    """
    bare = is_number(text.strip()) and "%" not in text and "/" not in text
    if not 0 <= (share := probability(f"{text}%" if bare else text)) <= 1:
        raise ModelError("Type a percentage between 0 and 100.")
    return share
