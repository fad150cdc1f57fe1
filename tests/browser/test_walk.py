"""A user who clicks anything on screen. WALK=2000 in the environment makes the walk that long."""

import os
import random

from playwright.sync_api import expect

from bn_core.examples import EXAMPLES, example

USE = """([selector, pick, shiftKey, text]) => {
    const controls = [...document.querySelectorAll(selector)].filter((control) => control.checkVisibility());
    const control = controls[Math.floor(pick * controls.length)];
    if (!control) return;
    const click = new MouseEvent("click", { bubbles: true, cancelable: true, shiftKey });
    if (!control.dataset.change) return control.dispatchEvent(click);
    control.focus();
    control.value = control.options ? control.options[Math.floor(pick * 997) % control.length].value : text;
    for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
    control.blur();
}"""
PICTURE = """() => [...document.querySelectorAll(".box")]
    .map((box) => [box.ariaLabel, box.dataset.set, box.style.left, box.textContent].join()).sort()"""
CONTROLS = [".box .state", ".box .title", ".side [role=tab]", *[".side [data-op]", ".side [data-change]"] * 2]
CONTROLS += [".board [data-op]", "[data-act=add]"]


def switch_page(page, number):
    with page.expect_response("**/exchange"):
        page.get_by_test_id("stTopNavLink").nth(number).click()


def test_a_random_walk_fails_nowhere_and_every_reload_brings_the_picture_back(new_user):
    rng, user = random.Random(1), new_user()
    page = user.page
    user.count_posts()
    user.visit().start_afresh()
    for action in range(1, int(os.environ.get("WALK", 150)) + 1):
        chance = rng.random()
        if chance < 0.08:
            switch_page(page, rng.randrange(9))
        elif chance < 0.12 and page.locator(".st-key-menu").is_visible():
            user.choose("Examples", example(rng.choice(EXAMPLES)).name)
        elif chance < 0.2:
            page.locator(".stage").press(rng.choice(["Control+z", "Control+y", "Delete"]))
        else:
            text = rng.choice(["0", "1", "0,3", "x", "", "<b>"])
            page.evaluate(USE, [rng.choice(CONTROLS), rng.random(), rng.random() < 0.3, text])
        user.settle()
        expect(page.locator("body")).not_to_contain_text("Beliefboard failed")
        if action % 50 == 0:
            switch_page(page, 0)
            user.settle()
            before = page.evaluate(PICTURE)
            page.reload()
            expect(user.button("Undo").first).to_be_visible()
            assert page.evaluate(PICTURE) == before
