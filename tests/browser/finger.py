"""What a user does on a tablet. Playwright can only tap, so drags and pinches go through Chromium's own protocol."""

import time

from playwright.sync_api import Locator, Page

Point = tuple[float, float]

_MOVES = 8


def middle(target: Locator) -> Point:
    box = target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def swipe(page: Page, *paths: list[Point]) -> None:
    """Put a finger at the start of each path, move them all along, and lift them."""
    session = page.context.new_cdp_session(page)

    def send(kind: str, points: list[Point]) -> None:
        fingers = [{"id": i, "x": x, "y": y} for i, (x, y) in enumerate(points)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    for count in range(1, len(paths) + 1):
        send("touchStart", [path[0] for path in paths[:count]])
    for leg in range(len(paths[0]) - 1):
        for move in range(1, _MOVES + 1):
            send("touchMove", [_between(path[leg], path[leg + 1], move / _MOVES) for path in paths])
    page.wait_for_timeout(150)  # lifted in motion, the fingers would fling, and the next tap would only stop that
    send("touchEnd", [])
    session.detach()


def double_tap(page: Page, at: Point) -> None:
    """Stamp the taps with their times, so that a busy machine cannot part them."""
    session, now = page.context.new_cdp_session(page), time.time()
    for i, (kind, fingers) in enumerate([("touchStart", [{"x": at[0], "y": at[1]}]), ("touchEnd", [])] * 2):
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers, "timestamp": now + 0.06 * i})
    session.detach()


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])
