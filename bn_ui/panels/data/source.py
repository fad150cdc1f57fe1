"""The cases of this tab, as the user has arranged them, and the way to open others."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from bn_core.data.coding import Cases, model_cases, own_cases
from bn_core.data.columns import Column, columns
from bn_core.errors import Error
from bn_core.network import Network
from bn_ui.markup import Html, button, join, tag
from bn_ui.operations.learning import ASIDE, CUTS, FILE, READING, Source, kept, take_source
from bn_ui.panels.controls import Tab
from bn_ui.panels.data.parts import graph_of
from bn_ui.panels.notation import complaint, glossary
from bn_ui.panels.waiting import PATIENCE, progress
from bn_ui.shown import Shown, Upload
from bn_ui.workspace import Workspace

LEFT_OUT = "you left it out"
_UPLOAD = Upload("cases", "Open cases")


@dataclass(frozen=True, eq=False)
class Data:
    """A source read against the model. `arrangement` changes only when the cases or the user's choices for them do."""

    source: Source
    net: Network
    columns: list[Column]
    arrangement: Any

    @cached_property
    def own(self) -> Cases:
        """The columns in use, whether or not the model has them."""
        return own_cases(self.columns, self.source.sheet.frame.index)

    @cached_property
    def for_model(self) -> Cases:
        return model_cases(self.net, self.columns, self.source.sheet.frame.index)


def with_cases(answer: Callable[[Workspace, Data], Shown]) -> Tab:
    """Make a tab of `answer`, which asks for a file until there is one."""

    def tab(ws: Workspace) -> Shown:
        if (job := ws.held.get(READING)) and not job.share:
            job.ended.wait(PATIENCE)
        if job and job.running:
            return Shown(progress(job, READING, "Reading"))
        if job and job.result:
            take_source(ws, ws.held.pop(READING).result)
        on_first_tab = ws.choices.get("data tab", "Cases") == "Cases"
        fault = join(job and job.fault and on_first_tab and complaint(job.fault))
        if FILE not in ws.held:
            return Shown(join(fault, _invitation()), upload=_UPLOAD)
        try:
            shown = answer(ws, _data(ws))
        except Error as error:
            back = not on_first_tab and button("See the columns", ("choose", "data tab", "Cases"))
            shown = Shown(join(complaint(error), tag("div.actions", back)))
        return replace(shown, body=join(fault, shown.body), upload=_UPLOAD) if on_first_tab else shown

    return tab


def _data(ws: Workspace) -> Data:
    source, net, cuts, aside = ws.held[FILE], ws.net, kept(ws, CUTS), kept(ws, ASIDE)
    arrangement = source, cuts, aside
    nodes = [(node.name, node.title, node.states, node.finished) for node in net.nodes]
    read = ws.memo("data columns", (source, cuts, nodes), lambda: columns(source.sheet.frame, net, dict(cuts)))
    used = [Column(column.name, aside=LEFT_OUT) if column.name in aside else column for column in read]
    return ws.memo("data", (arrangement, nodes, graph_of(net)), lambda: Data(source, net, used, arrangement))


def _invitation() -> Html:
    uses = {
        "Structure": "learns a whole network from it.",
        "Tables": "fills in the numbers of your graph.",
        "Test": "checks your model against it.",
    }
    return join(
        tag("h2.invitation", "What do your cases say?"),
        tag("p", "Open a spreadsheet with a column for each variable and a row for each case."),
        glossary(uses),
        tag(
            "p.muted",
            "Empty cells, ?, * and NA count as missing. Cases are not saved: after a reload, open them again.",
        ),
        tag(
            "p",
            "With no file at hand, ",
            button("simulate some cases", ("choose", "data tab", "Simulate"), ".plain.link"),
            ".",
        ),
    )
