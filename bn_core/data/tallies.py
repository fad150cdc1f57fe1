"""Sheets in which a row stands for several cases: Netica's, with NumCases, and R's tables, with Freq."""

import math

import numpy as np
import pandas as pd

from bn_core.data import limits
from bn_core.data.numerals import plain_number
from bn_core.errors import FormatError

_LABELS = "IDnum", "Column 1"  # of rows, in Netica's files and in R's


def untallied(frame: pd.DataFrame, remarks: list[str]) -> pd.DataFrame:
    """Repeat each row as often as its count says. A sheet with no column of counts stays as it is."""
    name = next((name for name in ("NumCases", "Freq") if name in frame), None)
    if name is None:
        return frame
    labels = [label for label in _LABELS if label in frame and frame[label].is_unique]
    rest = frame.drop(columns=[name, *labels])
    if rest.empty or (name == "Freq" and not _is_cross_table(rest)):  # Freq could also be a variable
        return frame
    codes, texts = pd.factorize(frame[name].astype(str), use_na_sentinel=False)
    counts = []
    for code, text in enumerate(texts):
        if (count := plain_number(str(text))) is None or count < 0 or count % 1:
            row = frame.index[np.argmax(codes == code)]
            raise FormatError(f"Row {row}: {name} counts cases, so it must be a whole number, not {text!r}.")
        counts.append(count)
    repeats = np.array(counts)[codes]
    if not (total := int(repeats.sum())):
        raise FormatError(f"It has no cases: {name} is 0 in every row.")
    limits.check_shape(total, rest.shape[1])
    remarks.append(f"Each row counts as many cases as {name} says.")
    return rest.take(np.repeat(np.arange(len(rest)), repeats.astype(np.intp)))


def _is_cross_table(frame: pd.DataFrame) -> bool:
    """Tell whether every combination of two or more columns' values comes exactly once."""
    sizes = [count for count in frame.nunique().tolist() if count > 1]
    return len(sizes) > 1 and math.prod(sizes) == len(frame) and not frame.duplicated().any()
