"""A user who does anything that the screen offers, on every page, and now and then reloads."""

import importlib
import json
import random

import pytest
from bs4 import BeautifulSoup

from bn_core import formats
from bn_core.document import Document
from bn_core.examples import EXAMPLES, example
from bn_ui.link import Link
from bn_ui.operations import perform
from tests.support import ROOT

PAGES = sorted(path.stem for path in (ROOT / "pages").glob("*.py"))
TEXTS = ["0", "1", "0,3", "25%", "1/3", "12", "-1", "1e999", "NaN", "", " ", "Rain", "Blåbær", "<b>", "A -> B", "T"]
CASES = b"Rain;GrassWet;Age\n" + b"".join(b"%c;%c;%d\n" % (b"TF"[i % 2], b"TF?"[i % 3], i) for i in range(40))


class Browser:
    """What assets/link.js and store.js do."""

    def __init__(self):
        self.record, self.counter, self.page = None, 0, "model"
        self.load()

    def load(self):
        self.link, self.received = Link(None), 0
        self.open_page(self.page)
        self.post(record=self.record, applied=self.counter)

    def open_page(self, page):
        self.page = page
        self.link.open_page(page, importlib.import_module(f"bn_ui.panels.{page}").page)

    def use_menu(self, *operation):
        perform(self.link.ws, *operation)
        self.open_page(self.page)
        self.post()

    def send(self, *operation):
        self.counter += 1
        self.post(outbox=[[self.counter, operation, self.view["onDesk"]]])

    def post(self, **content):
        post = {"client": "a", "received": self.received, "outbox": [], **content}
        self.link.inbox.append(json.loads(json.dumps(post)))
        message = json.loads(json.dumps(self.link.answer(), allow_nan=False))
        self.received, self.view, update = message["number"], message["view"], message["record"]
        self.record = update | {"pieces": (self.record or update)["pieces"] | update["pieces"]}
        self.nodes = message["drawing"]["nodes"] if message["drawing"] else self.nodes
        self.markup = message["panel"] + "".join(self.view["chrome"].values())
        assert "Beliefboard failed" not in self.markup and ">nan<" not in self.markup and not message["unreadable"]
        if self.link.ws.go_to:
            self.open_page(self.link.ws.go_to)
            self.post()


def a_control(browser, rng):
    soup = BeautifulSoup(browser.markup, "html.parser")
    kinds = {}
    for control in soup.select("[data-op]:not([aria-disabled]), [data-change]"):
        operation = json.loads(control.get("data-op") or control["data-change"])
        kinds.setdefault(str(operation[: 1 + (operation[0] == "choose")]), []).append((control, operation))
    control, operation = rng.choice(rng.choice(list(kinds.values())))
    if control.has_attr("data-change"):
        operation.append(rng.choice([option["value"] for option in control.select("option")] or TEXTS))
    return operation


def a_gesture(browser, rng):
    adding = ["add_node", f"Node{rng.randrange(9)}", rng.randrange(900), rng.randrange(600), True]
    if not browser.nodes:
        return adding
    node, other = rng.choice(browser.nodes), rng.choice(browser.nodes)["id"]
    name, state = node["id"], rng.choice(node["box"]["states"])
    clicks = [["click_state", name, state, False, False], ["click_state", name, state, True, False]]
    edits = [adding, ["add_arc", name, other], ["add_arc", other, name], ["remove_node", name], ["remove_selected"]]
    edits += ["rename_node", name, rng.choice(TEXTS)], ["move_node", name, 5, 5], ["select", [name, other]]
    titles = [[*browser.view["titleClick"], name]] * 3
    return rng.choice(titles + 2 * clicks * (not browser.view["foreign"]) + edits * (not browser.view["locked"]))


def a_menu_item(rng):
    suffix, document = rng.choice([".json", ".xdsl"]), Document(example(rng.choice(EXAMPLES)))
    data = formats.dump(document, suffix).data if document.network.is_plain else b"A -> B"
    files = ["open_file", data, f"a{suffix}"], ["open_file", data[:-40], f"a{suffix}"], ["open_cases", CASES, "a.csv"]
    return rng.choice([["new_model"], *files, *[["open_example", rng.choice(EXAMPLES)]] * 3])


@pytest.mark.parametrize(("seed", "start"), [(1, "dismiss"), (2, "new_model")])
def test_two_thousand_actions_fail_nowhere_and_lose_nothing(seed, start, caplog):
    rng, browser, seen = random.Random(seed), Browser(), set()
    browser.use_menu(start)
    for _ in range(2000):
        before, chance = browser.link.ws.history, rng.random()
        if chance < 0.02:
            browser.load()
            assert browser.link.ws.history == before
        elif chance < 0.1:
            browser.open_page(rng.choice(PAGES))
            browser.post()
        elif chance < 0.14:
            browser.use_menu(*a_menu_item(rng))
        else:
            browser.send(*(a_gesture if chance < 0.5 else a_control)(browser, rng))
        after = browser.link.ws.history
        seen.add(browser.page)
        if after.present.document != before.present.document and all(after.present is not s for s in before.steps):
            browser.use_menu("undo")
            assert browser.link.ws.step.document == before.present.document
            browser.use_menu("redo")
            assert browser.link.ws.step.document == after.present.document
    assert seen == set(PAGES) and not caplog.records
