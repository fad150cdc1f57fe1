"""Expressions that combine utilities. Nothing is evaluated: a weighted sum is recognised, and all else stays text."""

import re
from collections.abc import Sequence

from bn_core.distributions import Combination
from bn_core.formats.numbers import NUMBER

_TERM = re.compile(rf"([-+]?)(?:({NUMBER.pattern})\*)?([A-Za-z_]\w*+)(?:\*({NUMBER.pattern}))?(?=[-+]|\Z)")


def combination(expression: str, parents: Sequence[str]) -> Combination:
    """Return the weights of `parents` in `expression`, or else the expression itself.

    >>> combination("0.8*A - B*2", ["A", "B"]).weights, combination("A*B", ["A", "B"]).expression
    ((0.8, -2.0), 'A*B')
    """
    text, at = re.sub(r" ?([-+*]) ?", r"\1", expression), 0
    weights = dict.fromkeys(parents, 0.0)
    while (term := _TERM.match(text, at)) and term[3] in weights:
        weights[term[3]] += float(f"{term[1]}1") * float(term[2] or 1) * float(term[4] or 1)
        if (at := term.end()) == len(text):
            return Combination(tuple(weights.values()))
    return Combination((1,) * len(parents), expression)
