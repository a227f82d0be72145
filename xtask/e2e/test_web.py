"""The pages in headless Chromium. Screenshots are left in target/e2e/screenshots."""

import json
import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import urlopen

import pytest
from openapi_spec_validator import validate
from playwright.sync_api import expect, sync_playwright

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"
WIDE, NARROW = {"width": 1200, "height": 800}, {"width": 375, "height": 740}

# Long enough that only a hang reaches it.
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """A page on which a script's error, a breach of the policy or a dialog fails the test."""
    with browser.new_context(viewport=WIDE) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        yield page
        assert faults == []


def names(page, section):
    return expect(page.locator(f"#{section} .name"))


def look_at(page, name):
    """Takes the page in each look. In none may it be wider than the window."""
    for look, size in (("light", WIDE), ("dark", WIDE), ("narrow", NARROW)):
        page.emulate_media(color_scheme="dark" if look == "dark" else "light")
        page.set_viewport_size(size)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
        path = Path(os.environ["HEADS_SCREENSHOTS"], f"{name}-{look}.png")
        page.screenshot(path=path)
        page.set_viewport_size(size | {"height": size["height"] * 2})
        page.screenshot(path=path.with_stem(f"{path.stem}-long"))
    page.set_viewport_size(WIDE)


def test_first_page_shows_who_has_what_and_where_secrets_sit(page, home):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(url := home.serve())
    row = page.locator("#grid tr", has_text="tickets").locator("td")
    expect(row).to_contain_text(["active", "invalid", "·", "·", "·"])
    expect(page.locator("#secrets")).to_contain_text("tracked by git")
    expect(page.locator("#secrets")).to_contain_text("variable PGPASSWORD")
    expect(page.locator("#skills li", has_text="review")).to_contain_text("Codex, maybe Cursor")
    assert "CANARY" not in page.content()
    assert all(address.startswith(urljoin(url, "/")) for address in requested)
    look_at(page, "claude")
    row.nth(1).locator("a").click()
    expect(page.locator("li:target .fix")).to_be_in_viewport()


def test_search_and_filters_work_from_the_keyboard(page, home):
    page.goto(home.serve())
    page.keyboard.press("/")
    page.keyboard.type("brow")
    names(page, "servers").to_have_text(["browser"] * 3)
    page.keyboard.press("Tab")
    page.keyboard.type("Codex")
    names(page, "servers").to_have_text(["browser"])
    expect(page.get_by_role("status")).to_contain_text("1 server")
    page.reload()
    page.locator("#servers summary").press("Enter")
    expect(page.locator("#servers dl")).to_be_visible()
    expect(page.locator("#servers dl")).to_contain_text("~/.codex/config.toml")
    page.get_by_label("State").select_option("active")
    page.get_by_role("link", name="Show everything").click()
    names(page, "servers").to_have_count(12)


def test_choosing_a_project_shows_what_loads_there(page, home):
    page.goto(home.serve())
    page.get_by_label("Client").first.select_option("claude-code")
    page.get_by_label("Project").select_option("~/code/shop")
    names(page, "servers").to_have_text(["browser", "github", "tickets", "postgres"])
    page.locator("select[name=account]").select_option("claude-work")
    names(page, "skills").to_have_text(["migrate"])
    page.locator("#servers summary").first.click()
    look_at(page, "project")


def test_check_connections_shows_progress_and_then_the_servers(page, home):
    page.goto(home.serve())
    page.get_by_role("link", name="Accounts").click()
    expect(page.locator(".account h2")).to_have_text(["claude", "claude-work", "codex"])
    look_at(page, "accounts")
    page.get_by_role("button", name="Check connections").press("Enter")
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.locator("#progress")).to_contain_text("of 3 accounts")
    page.screenshot(path=Path(os.environ["HEADS_SCREENSHOTS"], "accounts-checking.png"))
    expect(page.locator("tr", has_text="tickets")).to_contain_text("needs auth")
    expect(page.locator("tr", has_text="postgres")).to_contain_text("failed")
    expect(page.get_by_role("progressbar")).to_be_hidden()
    assert "CANARY" not in page.content()
    look_at(page, "accounts-checked")


def test_name_that_holds_html_stays_text(page, empty):
    empty.write(".claude.json", {"mcpServers": {MARKUP: {"command": "demo"}}})
    empty.write(".claude/fake.json", {"servers": [{"name": MARKUP, "status": "failed"}]})
    empty.write(".cursor/mcp.json", "{")
    empty.skill(".claude/skills/" + "long" * 30, MARKUP)
    page.goto(empty.serve())
    page.get_by_role("searchbox").fill(MARKUP)
    names(page, "skipped").to_have_count(0)
    names(page, "servers").to_have_text([MARKUP])
    expect(page.locator("#skills .about")).to_have_text(MARKUP)
    expect(page.locator("main img, main script")).to_have_count(0)
    page.get_by_role("searchbox").fill("")
    names(page, "skipped").to_have_count(1)
    look_at(page, "markup")
    page.get_by_role("link", name="Accounts").click()
    page.get_by_role("button").click()
    expect(page.locator("tbody th")).to_have_text(MARKUP)
    expect(page.locator("main img, main script")).to_have_count(0)


def test_pages_work_without_scripts(browser, home):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(home.serve())
        page.get_by_role("searchbox").fill("files")
        page.get_by_role("searchbox").press("Enter")
        names(page, "servers").to_have_text(["files"])
        page.get_by_role("link", name="Accounts").click()
        page.get_by_role("button", name="Check connections").click()
        expect(page.locator("tr", has_text="tickets")).to_contain_text("needs auth")


def test_another_port_gets_neither_the_token_nor_an_answer(page, home):
    url, heard = home.serve(), []

    class Neighbour(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(f"{self.path} {self.headers}")
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Neighbour) as neighbour:
        threading.Thread(target=neighbour.serve_forever, daemon=True).start()
        page.goto(url)
        with page.expect_navigation():
            page.evaluate("to => { location = to }", f"http://127.0.0.1:{neighbour.server_port}/")
        assert page.evaluate("document.referrer + document.cookie") == ""
        with page.expect_response("**/summary") as refused:
            page.evaluate("to => { location = to }", urljoin(url, "/summary"))
        neighbour.shutdown()
    assert refused.value.status == 403
    assert "Referer" not in heard[0]
    assert not any(url.split("token=")[1] in request for request in heard)


def test_empty_and_locked_pages_say_what_to_do(page, empty):
    page.goto(url := empty.serve())
    expect(page.locator(".empty")).to_contain_text("claude mcp add")
    look_at(page, "empty")
    page.get_by_role("link", name="Accounts").click()
    expect(page.locator(".empty")).to_contain_text("heads accounts add")
    look_at(page, "accounts-empty")
    assert page.goto(urljoin(url, "/")).status == 401
    expect(page.locator(".empty")).to_contain_text("heads serve")
    look_at(page, "locked")


def test_page_says_when_the_server_has_gone(page, home):
    page.goto(home.serve())
    home.stop()
    page.get_by_role("searchbox").fill("files")
    expect(page.get_by_role("alert")).to_contain_text("heads does not answer")


def test_thousand_skills_are_all_listed_and_searched(page, home):
    for number in range(1000):
        home.skill(f".claude/skills/task-{number:03}", "Checks a report against its source. " * 5)
    page.goto(home.serve() + "#skills")
    names(page, "skills").to_have_count(1003)
    look_at(page, "thousand")
    page.get_by_role("searchbox").fill("task-999")
    names(page, "skills").to_have_text(["task-999"])


def test_openapi_document_is_valid(empty):
    with urlopen(urljoin(empty.serve(), "/openapi.json")) as answer:
        validate(json.load(answer))
