"""Time in Chromium from a click on a bar to the frame that shows the new bars.

python -m benchmarks.browser [--pages Model ...] [network ...]
"""

import argparse
import statistics
import time

import networkx as nx
from playwright.sync_api import Page, sync_playwright

from benchmarks.repository import clicks, load, path
from tests.browser import chromium
from tests.browser.server import Server
from tests.browser.user import User

# A task posted from an animation frame runs once that frame has been painted.
CLICK = """([label, watched]) => new Promise((done) => {
    const button = [...document.querySelectorAll("button[aria-label]")].find((each) => each.ariaLabel === label);
    const [target, changes] = watched
        ? [document.querySelector(watched), { subtree: true, characterData: true, childList: true }]
        : [button, { attributeFilter: ["aria-pressed"] }];
    const began = performance.now();
    new MutationObserver((_, observer) => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - began)));
    }).observe(target, changes);
    button.click();
})"""
PAGES = ["Model", "Independence", "Causality", "Explain", "Analysis", "Data", "Time", "Decisions", "Lessons"]


def timed(page: Page, label: str, watched: str = "") -> float:
    """Click a button, and return the milliseconds until it, or else the `watched` element, has changed on screen."""
    milliseconds = page.evaluate(CLICK, [label, watched])
    page.wait_for_timeout(150)
    return milliseconds


def click_times(page: Page, name: str) -> list[float]:
    """Click as the inference benchmark does, with a pause after each click, and end with no findings."""
    times: list[float] = []
    before: dict[str, str] = {}
    for evidence in [*clicks(load(name), seed=1), {}]:
        for node, state in before.items() ^ evidence.items():
            times.append(timed(page, f"{node} = {state}"))
        before = evidence
    return times


def ask_about_ends(user: User, name: str) -> None:
    """Mark the ends of the network's longest path as X and Y, so that every page has a question to answer."""
    x, *_, y = nx.dag_longest_path(load(name).graph)
    user.go_to("Independence")
    user.click("X")
    user.field("X").select_option(x)
    user.field("Y").select_option(y)


def step_times(user: User) -> dict[str, list[float]]:
    user.open_file(path("alarm"))
    user.click("BP = LOW")
    user.go_to("Explain")
    user.tab("Elimination")
    user.button("Next step").wait_for()
    steps = [timed(user.page, "Next step", ".stepper") for _ in range(10)]
    user.go_to("Lessons")
    user.panel.get_by_role("button", name="Simpson").click()
    scenes = []
    user.page.locator(".course").wait_for()
    while user.button("Finish").is_hidden():
        scenes.append(
            timed(user.page, "Next scene" if user.button("Next scene").count() else "Show the answer", ".head")
        )
    return {"an elimination step on alarm": steps, "a scene of the lesson on the back door": scenes}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", default=["asia", "alarm", "andes", "munin"])
    parser.add_argument("--pages", nargs="*", default=PAGES)
    arguments = parser.parse_args()
    with sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        with Server() as server:
            user = User(browser.new_page(viewport={"width": 1366, "height": 768}), server.url).visit()
            print("| Network | Open |", " | ".join(arguments.pages), "|\n|---|--:|" + "--:|" * len(arguments.pages))
            for name in arguments.networks:
                began = time.perf_counter()
                user.open_file(path(name))
                row = [name, f"{time.perf_counter() - began:.1f} s"]
                ask_about_ends(user, name)
                for page in arguments.pages:
                    user.go_to(page)
                    user.page.wait_for_timeout(1500)
                    row.append(f"{statistics.median(click_times(user.page, name)):.0f} ms")
                print("|", " | ".join(row), "|", flush=True)
            for what, times in step_times(user).items():
                print(f"\nStepping {what}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")


if __name__ == "__main__":
    main()
