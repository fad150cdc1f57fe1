import pytest
from playwright.sync_api import expect

from tests.browser.finger import double_tap, middle, swipe

PAGES = "Independence", "Causality", "Explain", "Analysis", "Data", "Time", "Decisions", "Lessons", "Model"
RAIN = "document.querySelector('[data-name=Rain]').getBoundingClientRect()"
SMALL_TARGETS = """buttons => buttons
    .filter(button => button.checkVisibility() && Math.min(button.offsetWidth, button.offsetHeight) < 40)
    .map(button => button.ariaLabel ?? button.textContent)"""


@pytest.fixture
def tablet(new_user):
    def make(width=1024, height=768):
        user = new_user(has_touch=True, is_mobile=True)
        user.page.set_viewport_size({"width": width, "height": height})
        user.visit().reads("Rain = T", "20.0%")
        return user

    return make


def on_stage(user, x, y):
    stage = user.page.locator(".stage").bounding_box()
    return stage["x"] + x, stage["y"] + y


def test_a_finger_observes_and_intervenes(tablet):
    user = tablet()
    hint = user.page.locator(".hint")
    expect(hint).to_contain_text("that state. Switch to Do to intervene", use_inner_text=True)
    x, y = middle(user.button("GrassWet = T"))
    swipe(user.page, [(x, y), (x + 7, y + 2)])  # no finger is quite still
    user.reads("Rain = T", "35.8%")
    user.button("Do").tap()
    user.button("GrassWet = T").tap()
    user.reads("Rain = T", "20.0%")


def test_a_finger_draws_a_network_and_takes_it_apart(tablet):
    user = tablet(820, 1180)
    user.button("New").tap()
    expect(user.page.locator(".box")).to_have_count(0)
    double_tap(user.page, on_stage(user, 150, 100))
    user.type("Name of the node", "Rain")
    user.field("P(Rain = T)").tap()
    user.page.keyboard.type("0.2\n")
    user.reads("Rain = T", "20.0%")
    user.button("Add node").tap()
    expect(user.field("Name of the node")).to_be_focused()
    user.type("Name of the node", "Damp")
    double_tap(user.page, middle(user.title("Damp")))
    user.type("Name of the node", "Wet")

    goal = on_stage(user, 600, 100)
    swipe(user.page, [middle(user.title("Wet")), goal])
    assert middle(user.title("Wet")) == pytest.approx(goal, abs=2)

    user.title("Rain").tap()
    expect(user.field("Name")).to_have_value("Rain")
    swipe(user.page, [middle(user.button("Draw an arc from Rain")), middle(user.box("Wet"))])
    expect(user.field("P(Wet = T | Rain = T)")).to_be_visible()

    (left, above), (right, below) = middle(user.box("Rain")), middle(user.box("Wet"))
    user.page.touchscreen.tap((left + right) / 2, (above + below) / 2 + 14)
    user.button("Delete").tap()
    expect(user.notice).to_contain_text("Deleted Rain → Wet")

    user.title("Wet").tap()
    expect(user.field("Name")).to_have_value("Wet")
    user.button("Draw an arc from Wet").tap()
    user.title("Rain").tap()
    expect(user.field("P(Rain = T | Wet = T)")).to_be_visible()
    user.button("Delete Rain").tap()
    expect(user.page.locator(".box")).to_have_count(1)


def test_a_finger_pans(tablet):
    user = tablet()
    x, y = middle(user.box("Rain"))
    swipe(user.page, [on_stage(user, 300, 30), on_stage(user, 200, 110)])
    user.page.wait_for_function(f"x => {RAIN}.right < x", arg=x + 30)
    assert middle(user.box("Rain")) == pytest.approx((x - 100, y + 80), abs=25)


@pytest.mark.parametrize("under", [(None, None), ("Sprinkler", None), (None, "Rain"), ("Sprinkler", "Rain")])
def test_a_pinch_zooms_and_changes_nothing_wherever_the_fingers_land(tablet, under):
    user = tablet()
    width = user.box("Rain").bounding_box()["width"]
    a, b = (middle(user.box(n)) if n else on_stage(user, x, 60) for n, x in zip(under, (100, 500), strict=True))
    swipe(user.page, [a, (a[0] + 100, a[1])], [b, (b[0] - 100, b[1])])
    user.page.wait_for_function(f"width => {RAIN}.width < width", arg=0.8 * width)
    user.button("Do").tap()
    expect(user.button("Do")).to_have_attribute("aria-pressed", "true")
    expect(user.button("Undo")).to_have_attribute("aria-disabled", "true")


def test_a_tap_goes_to_a_box_that_is_too_far_away_to_read(tablet):
    user = tablet()
    x, y = middle(user.page.locator(".stage"))
    swipe(user.page, [(x - 250, y), (x - 30, y)], [(x + 250, y), (x + 30, y)])
    expect(user.page.locator(".stage.far")).to_be_visible()
    user.title("GrassWet").tap()
    expect(user.page.locator(".stage.distant")).to_have_count(0)
    expect(user.field("Name")).to_have_value("GrassWet")


def test_a_tap_lights_a_path(tablet):
    user = tablet()
    user.go_to("Causality")
    user.button("Kidney stones").tap()
    user.page.get_by_role("tab", name="Back door").tap()
    user.panel.locator(".trails > li").first.tap()
    expect(user.box("Size")).to_have_attribute("data-words", "fork: open")
    user.page.touchscreen.tap(*on_stage(user, 30, 30))
    expect(user.box("Size")).not_to_have_attribute("data-words", "fork: open")


def test_a_finger_presents(tablet):
    user = tablet()
    user.button("Present").tap()
    user.button("GrassWet = T").tap()
    user.reads("Rain = T", "35.8%")
    user.button("Back a click").tap()
    user.reads("Rain = T", "20.0%")
    user.button("Forward a click").tap()
    user.reads("Rain = T", "35.8%")
    user.button("Present").tap()
    expect(user.button("Add node")).to_be_visible()
    expect(user.button("Back a click")).to_be_hidden()


@pytest.mark.parametrize("size", [(1024, 768), (1180, 820), (820, 1180), (768, 1024)], ids=str)
def test_every_page_fits_a_tablet_with_targets_for_a_finger(tablet, size):
    user = tablet(*size)
    for page in PAGES:
        link = user.page.get_by_role("link", name=page, exact=True)
        link.tap()
        expect(link).to_have_attribute("aria-current", "page")
        for part in user.button("Present"), user.panel, user.page.get_by_role("button", name="Digits"):
            expect(part).to_be_in_viewport(ratio=0.99)
        assert user.panel.locator(".tabs").evaluate_all("rows => rows.every(row => row.scrollWidth <= row.clientWidth)")
        controls = user.page.locator(":is(.toolbar, .bb.panel) :is(button, select, input)")
        assert controls.evaluate_all(SMALL_TARGETS) == []
