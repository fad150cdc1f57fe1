from playwright.sync_api import expect

from tests.browser.server import Server
from tests.browser.user import User


def test_work_and_its_history_survive_a_page_switch_and_a_reload(user):
    user.type("P(Rain = T)", "0.5")
    user.click("GrassWet = T")
    user.go_to("Independence")
    expect(user.panel).to_contain_text("Markov blanket")
    user.reads("Rain = T", "69.0%")
    user.page.reload()
    user.reads("Rain = T", "69.0%")
    user.click("Undo")
    user.click("Undo")
    user.reads("Rain = T", "20.0%")


def test_a_click_just_before_a_reload_is_kept(user):
    user.button("GrassWet = T").evaluate("bar => { bar.click(); location.reload(); }")
    user.page.wait_for_event("load")
    user.reads("Rain = T", "35.8%")


def test_work_survives_a_server_that_is_killed(new_user):
    with Server() as server:
        user = new_user(server.url).visit()
        user.type("P(Rain = T)", "0.5")
        user.reads("Rain = T", "50.0%")
        server.kill()
        user.button("GrassWet = T").dispatch_event("click")
        server.start()
        user.reads("Rain = T", "69.0%")


def test_two_browsers_never_see_each_others_work(user, new_user):
    user.open_example("Burglary")
    other = new_user().visit()
    other.click("GrassWet = T")
    other.reads("Rain = T", "35.8%")
    user.page.reload()
    user.reads("Burglary = T", "0.1%")


def test_tabs_work_apart_and_a_closed_tab_can_be_found_again(user):
    user.open_example("Asia")
    second = User(user.page.context.new_page(), user.url).visit()
    second.open_example("Student")
    user.page.reload()
    expect(user.page.locator(".model-name")).to_have_text("Asia")
    second.page.close()
    user.click("Earlier work in this browser")
    user.page.get_by_role("dialog").get_by_role("button", name="Student").click()
    user.reads("SAT = high", "27.5%")


def test_opening_can_be_undone_and_a_bad_file_changes_nothing(user, tmp_path):
    user.click("GrassWet = T")
    (path := tmp_path / "cut.bif").write_text("network x {}\nvariable A {\n type discrete [2] { a,")
    user.open_file(path)
    expect(user.notice).to_contain_text("Line 3")
    user.reads("Rain = T", "35.8%")
    user.open_example("Asia")
    user.click("Undo")
    user.reads("Rain = T", "35.8%")


def stored_tabs(user):
    return user.page.evaluate(
        """async () => {
            const folder = performance.getEntriesByType("resource").find(({ name }) => name.endsWith("/store.js"));
            const store = await import(folder.name);
            return [await store.others(), await store.others(true)].map((tabs) => tabs.map(({ name }) => name));
        }"""
    )


def test_tabs_that_were_only_looked_at_do_not_count_as_work(user):
    user.open_example("Asia")
    user.page.wait_for_timeout(500)
    idle = User(user.page.context.new_page(), user.url).visit()
    user.open_example("Student")
    user.page.wait_for_timeout(500)
    idle.page.reload()
    expect(idle.page.locator(".model-name")).to_have_text("Asia")
    idle.page.wait_for_timeout(500)
    third = User(user.page.context.new_page(), user.url).visit()
    expect(third.page.locator(".model-name")).to_have_text("Student")
    assert stored_tabs(third) == [["Student"], ["Asia"]]


def test_a_full_store_is_reported_and_loses_no_edit(new_user):
    user = new_user()
    quota = user.page.context.new_cdp_session(user.page)
    quota.send("Storage.overrideQuotaForOrigin", {"origin": user.url, "quotaSize": 1})
    user.visit().type("P(Rain = T)", "0.5")
    user.click("GrassWet = T")
    user.reads("Rain = T", "69.0%")
    expect(user.page.get_by_text("This browser is not storing your work")).to_be_visible()
    asked = []
    user.page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    user.page.reload()
    user.reads("Rain = T", "69.0%")
    assert asked == ["beforeunload"]
    quota.send("Storage.overrideQuotaForOrigin", {"origin": user.url})
    user.click("GrassWet = T")
    user.reads("Rain = T", "50.0%")
    expect(user.page.get_by_text("This browser is not storing your work")).to_be_hidden()


def test_an_edit_whose_answer_is_lost_is_applied_once(user):
    user.page.route("**/exchange", lambda route: (route.fetch(), route.abort()), times=1)
    user.click("GrassWet = T")
    user.reads("Rain = T", "35.8%")
    user.click("Undo")
    user.reads("Rain = T", "20.0%")
    expect(user.button("Undo")).to_be_disabled()


def test_a_post_needs_its_session_and_a_closed_tab_gives_its_work_up(user):
    with user.page.expect_request("**/exchange") as sent:
        user.click("GrassWet = T")
    user.reads("Rain = T", "35.8%")

    def again(session):
        return user.page.context.request.post(
            sent.value.url, data=sent.value.post_data, headers={"Beliefboard-Session": session}
        )

    session = sent.value.headers["beliefboard-session"]
    assert again(session).json()["view"]["evidence"] == [["GrassWet", "T"]]
    assert [again(wrong).status for wrong in ("", session[::-1])] == [410, 410]
    user.page.reload()
    user.reads("Rain = T", "35.8%")
    assert again(session).status == 410 or again(session).json() == {"client": None}


def test_an_autosave_too_large_to_post_opens_without_its_history(user):
    user.type("P(Rain = T)", "0.5")
    user.reads("Rain = T", "50.0%")
    user.page.wait_for_timeout(500)
    user.page.route("**/exchange", lambda route: route.fulfill(status=413) if is_long(route) else route.continue_())
    user.page.reload()
    user.reads("Rain = T", "50.0%")
    expect(user.button("Undo")).to_be_disabled()


def is_long(route):
    return len((route.request.post_data_json.get("record") or {}).get("steps", [])) > 1


def test_what_the_menu_did_is_kept_from_the_moment_that_it_is_shown(user):
    user.page.locator(".toolbar").evaluate(
        "bar => new MutationObserver(() => location.reload()).observe(bar, { subtree: true, characterData: true })"
    )
    with user.page.expect_event("load"):
        user.choose("Examples", "Asia")
    expect(user.page.locator(".model-name")).to_have_text("Asia")
