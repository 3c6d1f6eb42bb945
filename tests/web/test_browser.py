"""The main journeys, in a real browser. A script error or a request to another host fails each."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect
from serving import DESIGN, HOUSES, MARKUP, QUOTED, houses, middle

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.querySelector(".drop").dispatchEvent(new DragEvent("drop", { dataTransfer }));
}"""


@pytest.fixture
def visit(browser, site, ok):
    """Sign in by a link, as a role. `page.faults` is what must be empty at the end."""
    context = browser.new_context(base_url=site, viewport={"width": 1280, "height": 720})
    context.set_default_timeout(PATIENCE_MS)
    page = context.new_page()
    page.faults = faults = []
    own = (f"{site}/", "blob:", "data:")
    context.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
    page.on("console", lambda said: said.type == "error" and faults.append(said.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda alert: (faults.append(alert.message), alert.dismiss()))

    def visit(role="admin"):
        page.goto(ok("token", "link", "--role", role, "--url", site)["sign_in_url"])
        page.wait_for_url(f"{site}/")
        return page

    yield visit
    context.close()
    assert faults == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def field(page, name):
    return page.locator(f"[name='{name}']:visible")


def test_from_a_dropped_file_to_a_studys_charts(visit, empty, start_worker, write, sql):
    page = visit()
    for path, advice in {
        "/map": "load buildings",
        "/studies": "load a survey",
        "/models": "load a survey",
        "/assessments": "a flood map",
        "/system": "No worker is running",
        "/": "No buildings yet",
    }.items():
        page.goto(path)
        expect(page.locator("main")).to_contain_text(advice)
    start_worker(1)

    press(page, "Load buildings")
    field(page, "upload").set_input_files(write("town.geojson", houses()))
    press(page, "Load")
    expect(page.locator(".stat").first).to_contain_text(str(HOUSES))

    page.goto("/")
    rows = [
        f"{50 + n};{10 + n * 7 % 23},5;{middle(n)[0]};{middle(n)[1]};{'ab'[n % 2]};x"
        for n in range(HOUSES)
    ]
    page.evaluate(
        DROP, ["flood.csv", "\n".join(["Stand;Schaden;lon;lat;event;Notiz", *rows, "1;;6;50;a;x"])]
    )
    expect(page.locator("#verdict")).to_contain_text("choose the column that holds the water depth")
    page.get_by_label("Read Stand as").select_option("depth")
    page.get_by_label("Unit or type of Stand").select_option("cm")
    page.get_by_label("Read Schaden as").select_option("loss_ratio")
    page.get_by_label("Unit or type of Schaden").select_option("percent")
    page.get_by_label("Read Notiz as").select_option("ignore")
    expect(page.locator("#verdict")).to_contain_text(f"{HOUSES} observations are ready")
    expect(page.locator("#preview tbody")).to_contain_text("50 → 0.5")
    press(page, "Load the survey")
    press(page, "Match to buildings")
    press(page, "Match")
    expect(page.get_by_role("row", name=re.compile("^Matched"))).to_contain_text(str(HOUSES))
    expect(page.get_by_role("row", name="Loaded")).to_contain_text("its loss is missing")
    [first] = sql(
        "SELECT depth_m, loss_ratio, attributes FROM report.observations WHERE source_id = '0'"
    )
    assert first == {"depth_m": 0.5, "loss_ratio": pytest.approx(0.105), "attributes": {}}

    press(page, "Make a dataset")
    press(page, "Make it")
    page.get_by_role("link", name="Run a study").click()
    field(page, "name").fill("first")
    page.get_by_text("More options").click()
    field(page, "design").fill(DESIGN)
    press(page, "Run it")
    report = page.frame_locator("iframe")
    expect(report.locator(".findings")).to_contain_text("mean absolute error")
    expect(report.locator(".plot svg").first).to_be_visible()


def test_a_study_is_started_watched_and_cancelled_by_keyboard(visit, api):
    page = visit()
    page.goto("/studies")
    for key in ("Tab", "Enter", "Tab", "Enter"):  # Skip to the content, and open the form.
        page.keyboard.press(key)
    page.keyboard.type(MARKUP)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("exists")
    assert "422" in page.faults.pop()
    page.keyboard.type("2")
    page.keyboard.press("Enter")
    expect(page.locator("#job")).to_contain_text("Waiting for a worker")

    api.work()
    expect(page.locator("#job")).to_contain_text("has finished 1 of")
    page.get_by_role("button", name="Cancel").press("Enter")
    expect(page.locator("#job")).to_contain_text("It was cancelled")
    assert api.read("/jobs")["items"][0]["status"] == "cancelled"


def test_the_map_tells_what_is_under_a_click(visit, sql):
    page = visit("reader")
    lon, lat = middle(12)
    page.goto(f"/map?layer=buildings:{QUOTED}&survey={QUOTED}#18/{lat}/{lon}")
    canvas, details = page.locator("#map canvas"), page.locator("#details")

    def show(act, wanted):
        for _ in range(100):  # Until its tile is drawn.
            act()
            page.wait_for_timeout(200)
            if details.is_visible() and wanted in details.inner_text():
                break
        expect(details).to_contain_text(wanted)

    show(canvas.click, "Building 12")
    show(canvas.click, "Record 12")
    expect(details).to_contain_text(MARKUP)
    field(page, "layer").select_option(f"losses:{MARKUP}")
    expect(page.locator("#legend")).to_contain_text("Unknown")
    [row] = sql("SELECT loss FROM report.losses WHERE (hazard, source_id) = ('h100', '12')")
    show(lambda: canvas.press("Enter"), f"{row['loss']:,.0f}")


def test_sql_is_run_and_downloaded(visit):
    page = visit("reader")
    page.goto("/sql")
    press(page, "leaderboard")
    expect(page.locator("#result tbody tr")).to_have_count(3)
    editor = page.get_by_label("Query", exact=True)
    editor.fill(f"SELECT '{MARKUP}' AS b, 9007199254740993 AS \"1\" FROM generate_series(1, 1001)")
    editor.press("Control+Enter")
    expect(page.locator("output")).to_contain_text("1,001 rows")
    expect(page.locator("output")).to_contain_text("The first 1,000 are shown")
    expect(page.locator("#result tbody tr").first.locator("td")).to_have_text(
        [MARKUP, "9007199254740993"]
    )
    with page.expect_download() as download:
        press(page, ".csv")
    assert len(pd.read_csv(download.value.path())) == 1001


def test_models_are_compared_and_applied(visit, api):
    page = visit()
    page.goto("/models")
    for name in (MARKUP, "jrc-europe"):
        page.get_by_label(f"Compare {name}").check()
    press(page, "Compare")
    expect(page.locator(".legendtext")).to_have_text([MARKUP, "jrc-europe"])

    page.goto("/assessments?model=jrc-europe")
    field(page, "name").fill("curve")
    page.get_by_label("h100").check()
    field(page, "value_per_m2").fill("1000")
    press(page, "Assess")
    expect(page.locator("#job")).to_be_visible()
    api.finish(api.read("/jobs")["items"][0]["id"])
    [total] = api.read("/assessments/curve")["totals"]
    expect(page.locator(".stat").first).to_contain_text(
        re.compile(f"at least.*{total['loss']:,.0f}")
    )
    press(page, "Compare")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text(f"From curve to {MARKUP}")


def test_every_page_keeps_text_as_text_and_fits_a_laptop(visit):
    page = visit()
    folders = ("surveys", "buildings", "datasets", "studies", "models", "assessments")
    for path in ("", *folders[3:], "system", *(f"{folder}/{QUOTED}" for folder in folders)):
        assert "script-src 'self';" in page.goto(f"/{path}").headers["content-security-policy"]
        expect(page.locator("main")).to_contain_text(MARKUP)
        assert page.locator("main img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path

    page.get_by_role("link", name="Read the report").click()
    expect(page.frame_locator("iframe").locator("h1")).to_contain_text(MARKUP)
    page.go_back()
    press(page, f"Delete {MARKUP}")
    press(page, "Delete")
    expect(page.locator("main")).to_contain_text("No assessments yet")
    press(page, "Sign out")
    expect(page.get_by_label("Token")).to_be_focused()
    page.goto("/docs")
    expect(page.get_by_text("/api/v1/uploads", exact=True).first).to_be_visible()
