"""Checks on the plain numbers that callers pass."""

from numbers import Integral, Real

from bn_core.errors import ModelError


def check_count(count: int, what: str, least: int = 1) -> None:
    if not isinstance(count, Integral) or count < least:
        raise ModelError(f"The {what} must be a whole number, {least} or more, not {count!r}.")


def check_number(number: float, what: str) -> None:
    if not isinstance(number, Real):
        raise ModelError(f"The {what} must be a number, not {number!r}.")
