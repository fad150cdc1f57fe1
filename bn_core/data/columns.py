"""What each column of cases is: states, numbers to bin, or something to set aside; and whether it fits its node."""

import itertools
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bn_core.data import limits
from bn_core.data.bins import Cuts, binned, checked_cuts, cuts_of, even_cuts
from bn_core.data.layout import row_list
from bn_core.data.numerals import plain_numbers, readings
from bn_core.data.sheet import ROW
from bn_core.data.spelling import MISSING, cell_text, commonest, places
from bn_core.distributions import Array
from bn_core.errors import ModelError
from bn_core.network import Network
from bn_core.node import Node
from bn_core.wording import listing

MAX_LEVELS = 10  # numbers with more distinct values than this are binned
_ENOUGH = 20  # cases, for values that never repeat to mean anything
_ID_NAME = re.compile(r"(.*[\W_])?(?i:id|idnum)|.*[a-z]I[Dd]")
_UNNAMED = "Column 1", "Unnamed: 0"  # what we and pandas call a first column with no heading


@dataclass(frozen=True, eq=False)
class Column:
    """A column as `values`, or else the reason why it is set `aside`. One that is binned has `numbers` and `cuts`.

    If it does not fit its node, `misfit` says how, and the values are those that it would have with no model.
    """

    name: str
    values: pd.Categorical | None = None
    aside: str = ""
    numbers: Array | None = None
    cuts: Cuts = ()
    misfit: str = ""


def columns(
    frame: pd.DataFrame, net: Network | None = None, cuts: Mapping[str, Iterable[float]] | None = None
) -> list[Column]:
    """Read every column, under the name and with the states of its node if it has one."""
    found = []
    for name, (_, values) in zip(column_names(frame, net), frame.items(), strict=True):
        chosen = checked_cuts(cuts[name]) if cuts and name in cuts else ()
        found.append(fitted_column(values, net[name], chosen) if net and name in net else _own(name, values, chosen))
    return found


def column_names(frame: pd.DataFrame, net: Network | None) -> list[str]:
    """Return the headings, each replaced by the name of the node whose name or title it spells."""
    if not isinstance(frame, pd.DataFrame):
        raise ModelError(f"The cases must be a DataFrame, such as read_data returns, not a {type(frame).__name__}.")
    if frame.empty:
        raise ModelError("There are no cases.")
    limits.check_shape(*frame.shape)
    names = [str(heading) for heading in frame.columns.tolist()]
    if net and not all(name in net for name in names):
        nodes = [node for node in net.nodes if node.name not in names]
        for labels in [node.title or node.name for node in nodes], [node.name for node in nodes]:
            spelled = zip(names, places(names, labels), strict=True)
            names = [name if place is None or name in net else nodes[place].name for name, place in spelled]
    if len(set(names)) < len(names):
        raise ModelError(f"The cases have more than one column for {Counter(names).most_common(1)[0][0]}.")
    return names


def fitted_column(values: pd.Series, node: Node, cuts: Cuts = ()) -> Column:
    if (
        not cuts
        and isinstance(cells := values.array, pd.Categorical)
        and tuple(cells.categories.tolist()) == node.states
    ):
        return Column(node.name, cells)
    ranges = cuts_of(node.states)
    if (cuts or ranges) and (numbers := _numbers(values)) is not None:
        cells = binned(numbers, cuts or ranges)
        if cuts in ((), ranges):
            return Column(node.name, cells.set_categories(node.states), numbers=numbers, cuts=ranges)
        misfit = f"{node.name} is cut into ranges that are not its states, {listing(node.states)}."
        return Column(node.name, cells, numbers=numbers, cuts=cuts, misfit=misfit if node.finished else "")
    codes, texts = _distinct(values)
    found = places(texts, node.states)
    strays = [code for code, place in enumerate(found) if place is None and texts[code].strip() not in MISSING]
    if not strays:
        return Column(node.name, _recoded(codes, found, node.states))
    own = _own(node.name, values, ())
    if not node.finished and own.values is not None and all(place is None for place in found):
        return own  # a bare graph's states are placeholders
    misfit = (
        f"{node.name} has no state {texts[strays[0]]!r}, which is in {rows_named(values.index, codes == strays[0])}. "
        f"Its states are {listing(node.states, 20)}."
    )
    others = f" Nor has it {listing((repr(texts[code]) for code in strays[1:]), 4)}." if strays[1:] else ""
    return replace(own, misfit=misfit + others)


def rows_named(index: pd.Index, where: NDArray[np.bool_]) -> str:
    """Name some rows by their numbers in the file, or else by their labels in the DataFrame."""
    return row_list(index[where].tolist()) + ("" if index.name == ROW else " (by index)")


def _own(name: str, values: pd.Series, cuts: Cuts) -> Column:
    """Read a column that has no node to go by."""
    declared = isinstance(values.dtype, pd.CategoricalDtype) and values.index.name != ROW
    if declared and not cuts and len(states := values.dtype.categories.tolist()) <= limits.MAX_STATES:
        labels = [cell_text(state) for state in states]
        if labels and len(set(labels)) == len(labels) and all(map(str.strip, labels)):
            return Column(name, values.array if labels == states else values.array.rename_categories(labels))
    if name in _UNNAMED and not cuts and values.is_unique and not values.hasnans:
        return Column(name, aside="it names the cases, as an ID does", numbers=_numbers(values))
    if (numbers := _numbers(values)) is not None:
        known = numbers[~np.isnan(numbers)]
        levels = len(pd.unique(known))
        whole = levels == len(known) and bool((known % 1 == 0).all())
        if not cuts and whole and _is_id(name, levels, levels > 0 and float(np.ptp(known)) < 1.25 * levels):
            return Column(name, aside="it numbers the cases, as an ID does", numbers=numbers)
        if cuts or levels > MAX_LEVELS:
            cuts = cuts or even_cuts(numbers)
            return Column(name, binned(numbers, cuts), numbers=numbers, cuts=cuts)
    codes, texts = _distinct(values)
    counts = np.bincount(codes + 1, minlength=len(texts) + 1)[1:]
    filled = sum(count for text, count in zip(texts, counts.tolist(), strict=True) if text not in MISSING)
    few = len(texts) <= 20 * limits.MAX_STATES  # or else merging their spellings is slow, and cannot help
    states = commonest(texts, counts.tolist()) if few else texts
    if not states:
        return Column(name, aside="it is empty")
    if len(states) > _ENOUGH and (word := _stray_word(texts)) is not None:
        where = rows_named(values.index, codes == word)
        return Column(name, aside=f"{texts[word]!r}, in {where}, is not a number like the rest")
    if len(states) > 0.9 * filled and _is_id(name, filled, True):
        return Column(name, aside="its values hardly ever repeat, as with an ID")
    if len(states) > limits.MAX_STATES:
        return Column(name, aside=f"it has {len(states):,} different values, and the limit is {limits.MAX_STATES}")
    return Column(name, _recoded(codes, places(texts, states), states))


def _is_id(name: str, cases: int, by_its_values: bool) -> bool:
    return (cases >= _ENOUGH and by_its_values) or (cases > 2 and bool(name in _UNNAMED or _ID_NAME.fullmatch(name)))


def _stray_word(texts: Sequence[str]) -> int | None:
    """Return the place of the first text that is not a number, if nearly all are."""
    words = (code for code, text in enumerate(texts) if text not in MISSING and not readings([text]))
    first = list(itertools.islice(words, enough := 1 + min(len(texts) // 10, 100)))
    return first[0] if 0 < len(first) < enough else None


def _distinct(values: pd.Series) -> tuple[NDArray[np.intp], list[str]]:
    """Return the values that occur, as text, and the place of each case's among them, or -1."""
    try:
        codes, distinct = pd.factorize(values)
    except TypeError:
        raise ModelError(f"The column {values.name} holds lists or the like, not states or numbers.") from None
    return codes, [cell_text(value) for value in distinct.tolist()]


def _numbers(values: pd.Series) -> Array | None:
    """Return the column as floats, with NaN where it is missing, if it holds nothing but numbers."""
    if values.dtype.kind in "iuf":
        numbers = values.to_numpy(float, na_value=np.nan)
        return None if np.isinf(numbers).any() else numbers
    codes, texts = _distinct(values)
    known = [code for code, text in enumerate(texts) if text.strip() not in MISSING]
    if (found := plain_numbers([texts[code] for code in known])) is None:
        return None
    numbers = np.full(len(texts) + 1, np.nan)
    numbers[known] = found
    return numbers[codes]


def _recoded(codes: NDArray[np.intp], found: Sequence[int | None], states: Sequence[Hashable]) -> pd.Categorical:
    lookup = np.array([-1 if place is None else place for place in [*found, None]])
    return pd.Categorical.from_codes(lookup[codes], list(states))
