"""What a page shows when it has no answer, and the way on from there."""

from bn_core.errors import Error, ModelError
from bn_core.examples import example
from bn_core.partial import unfinished
from bn_ui.answer import clash_text
from bn_ui.markup import Html, button, join, tag
from bn_ui.panels.notation import complaint, verdict
from bn_ui.workspace import Workspace


def examples(*names: str) -> Html:
    offers = [button(example(name).name, ("open_example", name)) for name in names]
    return join(tag("h3", "Or open an example"), tag("div.options", offers))


def no_network(*names: str) -> Html:
    return join(
        verdict("plain", "There is no network yet", "Draw one on the canvas, or open a file."), examples(*names)
    )


def no_answer(ws: Workspace, error: Error) -> Html:
    """Give the reason. A model that still lacks numbers is no fault, so that gets no alarm."""
    return not_yet(ws, str(error)) if isinstance(error, ModelError) and unfinished(ws.net) else complaint(error)


def unanswered(ws: Workspace) -> Html:
    """Say why a diagram or a dynamic network has no answer."""
    return not_yet(ws, clash_text(ws.answer.clash) if ws.answer.clash else ws.answer.obstacle)


def not_yet(ws: Workspace, reason: str) -> Html:
    offers = [button(f"Fill in {name}", ("open_table", name)) for name in unfinished(ws.net)[:4]]
    return join(verdict("plain", "No answer yet", reason), offers and tag("div.options", offers))
