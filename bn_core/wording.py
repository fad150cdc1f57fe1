"""Small pieces of English that messages share."""

from collections.abc import Iterable


def listing(items: Iterable[str], most: int = 8) -> str:
    """Join names as a sentence would, and cut a long list short.

    >>> listing(["A", "B", "C"]), listing("ABCDE", most=2)
    ('A, B and C', 'A, B and 3 more')
    """
    names = list(items)
    if len(names) > most:
        names[most:] = [f"{len(names) - most:,} more"]
    return " and ".join([", ".join(names[:-1]), names[-1]]) if len(names) > 1 else "".join(names)


def counted(count: int, noun: str) -> str:
    """Put a count before a regular noun.

    >>> counted(1, "row"), counted(4096, "row")
    ('1 row', '4,096 rows')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def assignments(pairs: Iterable[tuple[str, str]]) -> str:
    """Spell out nodes with their states.

    >>> assignments([("Rain", "T"), ("Wet", "F")])
    'Rain = T, Wet = F'
    """
    return ", ".join(f"{name} = {state}" for name, state in pairs)


def unused_name(name: str, taken: set[str]) -> str:
    """Star `name` until it is not `taken`, and take it."""
    while name in taken:
        name += "*"
    taken.add(name)
    return name
