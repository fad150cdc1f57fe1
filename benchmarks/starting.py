"""Time to import the library, and from the command to the first picture. Each is the median of five cold starts.

python -m benchmarks.starting
"""

import statistics
import subprocess
import sys
import time

from playwright.sync_api import Browser, sync_playwright

from tests.browser import chromium
from tests.browser.server import Server

ROUNDS = 5
PEER = "from pgmpy.models import DiscreteBayesianNetwork; from pgmpy.inference import VariableElimination"


def import_seconds(statement: str) -> float:
    program = f"import time; began = time.perf_counter(); {statement}; print(time.perf_counter() - began)"
    return float(subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout)


def first_picture_seconds(browser: Browser) -> float:
    """The browser is open, with nothing in its cache."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.wait_for_timeout(1000)
    began = time.perf_counter()
    with Server() as server:
        page.goto(server.url, wait_until="commit")
        page.wait_for_function("document.querySelector('.box .number')?.textContent")
        seconds = time.perf_counter() - began
        page.close()
    return seconds


def main() -> None:
    rounds = [(import_seconds("import bn_core"), import_seconds(PEER)) for _ in range(ROUNDS)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    print(f"`import bn_core` takes {ours:.2f} s, which is {ours / theirs:.2f} of pgmpy's {theirs:.2f} s.")
    with sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        seconds = sorted(first_picture_seconds(browser) for _ in range(ROUNDS))
    print(f"The first picture is up after {statistics.median(seconds):.1f} s ({seconds[-1]:.1f} s at worst).")


if __name__ == "__main__":
    main()
