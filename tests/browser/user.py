"""What a user does in the app, by the names that a screen reader would give."""

from pathlib import Path

from playwright.sync_api import Locator, Page, expect

expect.set_options(timeout=20_000)

_COUNT_POSTS = """{
    const send = fetch;
    window.posts = 0;
    // A post counts until its answer has been read and drawn.
    const done = () => requestAnimationFrame(() => setTimeout(() => posts--));
    window.fetch = (...request) => {
        posts++;
        const answer = send(...request);
        answer.then((response) => response.clone().arrayBuffer()).then(done, done);
        return answer;
    };
}"""


class User:
    def __init__(self, page: Page, url: str) -> None:
        self.page, self.url = page, url

    def visit(self, path: str = "") -> "User":
        self.page.goto(self.url + path)
        expect(self.button("Undo").first).to_be_visible()
        return self

    def count_posts(self) -> None:
        """Make `settle` possible. Call it before `visit`."""
        self.page.add_init_script(_COUNT_POSTS)

    def settle(self, jobs: bool = False) -> None:
        """Wait until everything asked for is on screen, and perhaps until background work has ended too."""
        busy = "[data-test-script-state=running]" + ", [data-poll]" * jobs
        self.page.wait_for_function("busy => !posts && !document.querySelector(busy)", arg=busy, timeout=120_000)

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, name: str) -> Locator:
        return self.page.get_by_label(name, exact=True)

    def box(self, name: str) -> Locator:
        return self.page.locator(".stage").get_by_role("group", name=name, exact=True)

    def title(self, name: str) -> Locator:
        return self.box(name).locator(".title")

    @property
    def panel(self) -> Locator:
        return self.page.locator(".st-key-side .bb.side")

    @property
    def notice(self) -> Locator:
        return self.page.locator(".notices")

    def click(self, name: str, shift: bool = False) -> None:
        self.button(name).first.click(modifiers=["Shift"] if shift else [])

    def reads(self, bar: str, text: str) -> None:
        expect(self.button(bar)).to_have_text(text)

    def type(self, field: str, text: str) -> None:
        self.field(field).fill(text)
        self.field(field).press("Enter")

    def paste(self, target: Locator, text: str) -> None:
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        target.click()
        self.page.keyboard.press("ControlOrMeta+v")

    def tab(self, name: str) -> None:
        self.page.get_by_role("tab", name=name, exact=True).click()

    def go_to(self, page: str) -> None:
        self.page.get_by_role("link", name=page, exact=True).click()

    def choose(self, menu: str, item: str) -> None:
        self.page.get_by_role("button", name=menu).click()
        self.page.get_by_role("menuitem", name=item, exact=True).click()

    def open_example(self, name: str) -> None:
        self.choose("Examples", name)
        expect(self.page.locator(".model-name")).to_have_text(name)

    def open_file(self, path: Path) -> None:
        self.page.locator("input[type=file]").first.set_input_files(path)
        expect(self.notice).to_contain_text(path.name)

    def start_afresh(self) -> None:
        self.click("New")
        expect(self.page.locator(".box")).to_have_count(0)

    def add_node(self, name: str, x: int, y: int) -> None:
        self.page.locator(".stage").dblclick(position={"x": x, "y": y})
        self.type("Name of the node", name)
        expect(self.field("Name")).to_have_value(name)

    def draw_arc(self, parent: str, child: str) -> None:
        self.title(parent).hover()
        self.button(f"Draw an arc from {parent}").drag_to(self.title(child), steps=4)

    def open_save_menu(self, section: str) -> Locator:
        menu = self.page.locator(".st-key-saving")
        if not menu.is_visible():
            self.page.locator(".st-key-menu").get_by_role("button", name="Save").click()
        menu.get_by_role("tab", name=section).click()
        return menu

    def download(self, label: str, folder: Path) -> Path:
        with self.page.expect_download() as started:
            self.click(label)
        started.value.save_as(path := folder / started.value.suggested_filename)
        return path
