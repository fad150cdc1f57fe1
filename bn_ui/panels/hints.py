"""Words that tell how to work the canvas, with a mouse and keys or with a finger."""

from bn_ui.markup import Html, join, tag


def either(by_mouse: str, by_finger: str = "") -> Html:
    """Give both wordings. assets/touch.css shows the one that suits the device."""
    return join(tag("span.by-mouse", by_mouse), by_finger and tag("span.by-finger", by_finger))


BAR_HINT = join("Click a bar to observe that state. ", either("Shift-click", "Switch to Do"), " to intervene.")
DIAGRAM_HINT = "An option shows its expected utility, and its bar how often the best policy takes it. Click to choose."
DRAWING_AN_ARC = join(either("Drag the arrow on a box's rim", "Tap a title, then drag its arrow"), " to another box")
