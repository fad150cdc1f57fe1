from playwright.sync_api import expect

from tests.browser.finger import middle


def says(user, text):
    expect(user.panel.locator(".verdict")).to_contain_text(text)


def test_a_dynamic_network_is_drawn_and_followed(user):
    user.start_afresh()
    user.add_node("Rain", 300, 120)
    user.type("P(Rain = T)", "0.5")
    user.field("Add a parent").select_option(label="Rain, in the previous step")
    user.type("P(Rain = T | Rain[t−1] = T)", "0.7")
    user.type("P(Rain = T | Rain[t−1] = F)", "0.3")
    user.add_node("Umbrella", 300, 360)
    user.draw_arc("Rain", "Umbrella")
    user.type("P(Umbrella = T | Rain = T)", "0.9")
    user.type("P(Umbrella = T | Rain = F)", "0.2")
    user.click("Umbrella = T")
    user.reads("Rain = T", "81.8%")
    user.go_to("Time")
    user.field("Node to follow").select_option("Rain")
    user.click("Umbrella[1]")
    says(user, "all the findings: 0.883357. Filtered, given those up to then: 0.818182")
    user.page.reload()
    user.click("Show step 2")
    user.reads("Rain = T", "65.3%")
    user.go_to("Explain")
    user.click("Unroll 10 steps")
    user.reads("Rain[1] = T", "88.3%")


def test_findings_over_time_are_pasted_or_opened(user, tmp_path):
    user.go_to("Time")
    user.click("Noisy signal")
    user.tab("Paste or open")
    user.paste(user.field("Findings over time"), "Received 0 0 1 0 0 1 1 1 0 1 1 1")
    user.click("Apply")
    expect(user.notice).to_contain_text("Read 12 findings")
    user.tab("Sequence")
    says(user, "Sent: 0 0 0 0 0 1 1 1 1 1 1 1")
    user.tab("Paste or open")
    (path := tmp_path / "log.csv").write_text("step;Received;Sent\n0;1;\n299;;do(0)\n")
    user.page.locator(".st-key-series_uploader input[type=file]").set_input_files(path)
    expect(user.field("Number of steps")).to_have_value("300")


def test_an_influence_diagram_is_drawn_and_solved(user):
    user.start_afresh()
    user.add_node("Rain", 180, 120)
    user.type("P(Rain = T)", "0.3")
    user.add_node("Take", 560, 120)
    user.field("Kind of node").select_option("decision")
    user.add_node("Comfort", 370, 380)
    user.field("Kind of node").select_option("utility")
    user.draw_arc("Rain", "Comfort")
    user.draw_arc("Take", "Comfort")
    for rain, take, worth in ("T", "T", "70"), ("T", "F", "-100"), ("F", "T", "20"), ("F", "F", "100"):
        user.type(f"Comfort | Rain = {rain}, Take = {take}", worth)
    user.reads("Take = T", "35")
    user.reads("Take = F", "40")
    user.go_to("Decisions")
    says(user, "Choose Take = F")
    user.tab("Information")
    says(user, "Knowing Rain is worth 51")
    user.click("Rain = T")
    user.reads("Take = F", "−100")


def test_a_result_cannot_be_seen_before_the_test_is_chosen(user):
    user.go_to("Decisions")
    user.click("Oil wildcatter")
    says(user, "Expected utility 22.5")
    user.click("Result = closed")
    expect(user.notice).to_contain_text("Result follows the decision Test")
    user.click("Test = yes")
    user.click("Result = closed")
    user.reads("Drill = yes", "77.5")
    user.tab("Tree")
    expect(user.panel.locator(".tree .best")).to_contain_text("Drill = yes")


def test_arcs_from_the_previous_step_are_drawn(user):
    user.title("Rain").hover()
    x, y = middle(user.button("Draw an arc from Rain"))
    user.page.mouse.move(x, y)
    user.page.mouse.down()
    user.page.mouse.move(x, y - 120, steps=3)
    user.page.mouse.move(*middle(user.box("Rain")), steps=3)
    user.page.mouse.up()
    expect(user.field("P(Rain = T | Rain[t−1] = F)")).to_have_value("0.2")
    user.draw_arc("GrassWet", "Sprinkler")  # a cycle, within one step
    expect(user.button("Remove parent GrassWet[t−1]")).to_be_visible()
    user.panel.get_by_role("button", name="Rain", exact=True).click()
    user.click("Delay")
    expect(user.button("Remove parent Rain[t−1]")).to_be_visible()
    expect(user.button("Remove parent Rain")).to_have_count(0)
