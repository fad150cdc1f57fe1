"""Operations of the causal questions."""

import itertools
from collections.abc import Mapping, Sequence

from bn_core.causal import ASSUMPTIONS, with_noise
from bn_core.equivalence import equivalent_networks
from bn_core.wording import listing
from bn_ui.history import new_frame
from bn_ui.operations.choices import choose
from bn_ui.operations.notices import undoable
from bn_ui.operations.registry import operation
from bn_ui.workspace import Workspace


@operation
def use_equivalent(ws: Workspace, index: int) -> None:
    ws.edit("use an equivalent graph", next(itertools.islice(equivalent_networks(ws.net), index, None), ws.net))
    choose(ws, "equivalent graph", 1)


@operation
def add_noise(ws: Workspace, names: Sequence[str], assumption: str) -> None:
    ws.edit("add noise parents", with_noise(ws.net, names, assumption), frame=new_frame())
    ws.notice = undoable(f"Gave {listing(names)} hidden noise. {ASSUMPTIONS[assumption]}")


def rule_sets(ws: Workspace) -> dict[str, list[str]]:
    """Return the sets of a rule. They start from the page's marks, with the exposure as the set to move."""
    marks, roles = ws.choices.get("rule sets", [None, None])
    if marks != _marks(ws):
        letters = {"outcome": "Y", "exposure": "Z", "adjusted": "W"}
        roles = {name: letters[mark] for name, mark in _marks(ws).items() if mark in letters}
    return {letter: [name for name in ws.net if roles.get(name) == letter] for letter in "YZXW"}


@operation
def toggle_in_rule(ws: Workspace, letter: str, name: str) -> None:
    roles = {member: key for key, members in rule_sets(ws).items() for member in members}
    choose(ws, "rule sets", [_marks(ws), roles | {name: "" if roles.get(name) == letter else letter}])


def _marks(ws: Workspace) -> Mapping[str, str]:
    return {node.name: node.mark for node in ws.net.nodes if node.mark}
