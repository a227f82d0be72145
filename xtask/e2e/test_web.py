"""The pages in headless Chromium. Screenshots are left in target/e2e/screenshots."""

import json
import os
import re
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import urlopen

import pytest
from conftest import SECRET
from openapi_spec_validator import validate
from playwright.sync_api import expect, sync_playwright

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"
# What `claude mcp get` prints.
CONNECTED = "  Scope: User config\n  Status: ✔ Connected"
FAILED = "  Scope: User config\n  Status: ✘ Failed to connect"
WIDE, NARROW = {"width": 1200, "height": 800}, {"width": 390, "height": 800}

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


def menu(page, name):
    return page.locator(f"select[name={name}]")


def go_to(page, title):
    page.get_by_role("navigation").get_by_role("link", name=title, exact=True).click()


def press(page, button):
    """Presses a button that starts servers, and waits for the answer."""
    with page.expect_response(lambda answer: answer.request.redirected_from):
        page.get_by_role("button", name=button).click()
    expect(page.get_by_role("progressbar")).to_be_hidden()


def look_at(page, name):
    """Takes the page in each look. In none may it be wider than the window."""
    for width, size in (("wide", WIDE), ("narrow", NARROW)):
        page.set_viewport_size(size | {"height": size["height"] * 2})
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
            path = Path(os.environ["HEADS_SCREENSHOTS"], f"{name}-{width}-{scheme}.png")
            page.screenshot(path=path)
    page.emulate_media(color_scheme="light")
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
    expect(page.locator("#grid .legend")).to_contain_text("· not configured")
    look_at(page, "claude")
    page.set_viewport_size(WIDE | {"height": 960})
    page.screenshot(path=Path(os.environ["HEADS_SCREENSHOTS"], "web.png"))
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
    empty.run("snapshot")
    empty.write(".claude.json", {"mcpServers": {MARKUP: {"command": "demo"}}})
    empty.write(".claude/fake.json", {"servers": [{"name": MARKUP, "status": "failed"}]})
    empty.write(".cursor/mcp.json", "{")
    empty.skill(".claude/skills/" + "long" * 30, MARKUP)
    page.goto(empty.serve())
    page.get_by_role("searchbox").fill(MARKUP)
    expect(page).to_have_url(re.compile("search="))
    names(page, "servers").to_have_text([MARKUP])
    expect(page.locator("#skills .about")).to_have_text(MARKUP)
    expect(page.locator("main img, main script")).to_have_count(0)
    look_at(page, "markup")
    page.get_by_role("link", name="Accounts").click()
    page.get_by_role("button").click()
    expect(page.locator("tbody th")).to_have_text(MARKUP)
    expect(page.locator("main img, main script")).to_have_count(0)
    go_to(page, "Check")
    page.get_by_label("Server").fill(MARKUP)
    press(page, "Start and check")
    expect(page.locator("#checked")).to_contain_text(MARKUP)
    expect(page.locator("main img, main script")).to_have_count(0)
    go_to(page, "Changes")
    expect(page.locator("#results")).to_contain_text(f"description {MARKUP}")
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
        go_to(page, "Check")
        page.get_by_label("Server").fill("github")
        page.get_by_role("button", name="Start and check").click()
        expect(page.locator("#checked")).to_contain_text("Last check: github")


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


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("comments", "It belongs to the project ~/code/blog"),
        ("payroll", "It belongs to the account claude-work"),
        ("linter", "kit@shop"),
    ],
)
def test_search_in_a_project_says_what_why_says(page, home, name, reason):
    server = {"command": "npx"}
    blog = {str(home.path / "code/blog"): {"mcpServers": {"comments": server}}}
    projects = {str(home.path / "code/shop"): {}} | blog
    home.write("code/blog/README", "")
    home.write(".claude.json", {"mcpServers": {"old-comments": server}, "projects": projects})
    home.write(".claude-work/.claude.json", {"mcpServers": {"payroll": server}})
    kit = ".claude/plugins/cache/shop/kit/1.0.0"
    install = {"scope": "user", "installPath": str(home.path / kit), "version": "1.0.0"}
    installed = {"version": 2, "plugins": {"kit@shop": [install]}}
    home.write(".claude/plugins/installed_plugins.json", installed)
    home.write(f"{kit}/.mcp.json", {"mcpServers": {"linter": server}})
    home.write(".claude/settings.json", {"enabledPlugins": {"kit@shop": False}})
    [row] = home.run("why", name, "--in", "code/shop")["servers"]
    assert reason in row["reason"]["message"]

    page.goto(home.serve())
    menu(page, "project").select_option("~/code/shop")
    page.get_by_role("searchbox").fill(name)
    expect(page.locator("#why h2")).to_have_text(f"{name} does not load in ~/code/shop")
    for said in (row["reason"]["message"], row["fix"]):
        expect(page.locator("#why")).to_contain_text(said.replace("`", ""))
    look_at(page, f"why-{name}")


def test_part_of_a_name_or_a_typo_leads_to_the_name(page, home):
    page.goto(home.serve() + "&client=codex")
    page.get_by_role("searchbox").fill("TICK")
    expect(page.locator("#why")).to_contain_text("was given to Claude Code, not to Codex")
    page.get_by_role("searchbox").fill("tickest")
    expect(page.locator(".empty")).to_contain_text("Did you mean tickets?")
    page.get_by_role("searchbox").fill("claude-work")
    page.get_by_role("link", name="postgres").click()
    expect(page.locator("#why h2")).to_contain_text("postgres does not load")


def test_account_keeps_its_column_when_it_lacks_the_server(page, home):
    home.write(".claude-new/.claude.json", {})
    page.goto(home.serve())
    columns = page.locator("#grid thead small")
    expect(columns).to_have_text(["claude", "claude-new", "claude-work", "codex"])
    page.get_by_role("searchbox").fill("browser")
    cells = page.locator("#grid tbody td")
    expect(cells).to_contain_text(["active", "·", "·", "active", "disabled", "·"])
    # A server that a filter hides is still configured.
    menu(page, "state").select_option("disabled")
    names(page, "servers").to_have_count(1)
    expect(cells.first).to_have_text("✓active")
    page.goto(home.serve())
    menu(page, "account").select_option("claude-new")
    expect(page.locator("#grid tbody th")).to_have_text(
        ["browser", "github", "postgres", "tickets"]
    )
    expect(page.locator("#grid tbody td:nth-of-type(2)")).to_have_text(["·"] * 4)
    expect(page.locator("#results")).to_contain_text("no server, skill or plugin for claude-new")
    look_at(page, "new-account")


def test_broken_file_stays_in_sight_with_a_fix(page, home):
    home.write(".claude.json", '{"mcpServers": {"only-here": {"command": "npx"} "b": {}}}')
    page.goto(home.serve())
    # heads does not know what that account has.
    expect(page.locator("#grid tbody td").first).to_have_text("?not read")
    look_at(page, "broken")
    page.get_by_role("searchbox").fill("only-here")
    expect(page.locator("#servers")).to_have_count(0)
    names(page, "skipped").to_have_text(["~/.claude.json"])
    expect(page.locator("#skipped .fix")).to_be_in_viewport()
    expect(page.locator("#skipped")).to_contain_text("comma")
    expect(page.locator(".empty")).to_contain_text("It may be in ~/.claude.json")
    look_at(page, "broken-search")
    go_to(page, "Accounts")
    expect(page.locator(".account").first).to_contain_text("~/.claude.json")
    expect(page.locator(".account .title").first).to_contain_text("needs attention")
    expect(page.locator("main")).not_to_contain_text("nothing needs attention")
    look_at(page, "broken-accounts")


def test_each_press_is_a_new_check(page, empty):
    empty.write(".claude.json", {"mcpServers": {"db": {"command": "npx"}}})
    page.goto(empty.serve())
    go_to(page, "Accounts")
    for status in ("failed", "connected"):
        empty.write(".claude/fake.json", {"servers": [{"name": "db", "status": status}]})
        press(page, "Check connections")
        expect(page.locator("tbody .badge")).to_contain_text(status)


def test_reload_shows_the_last_check_and_starts_nothing(page, empty):
    log = empty.path / "log"
    empty.write(".claude.json", {"mcpServers": {"db": {"command": "npx"}}})
    script = {"servers": [{"name": "db", "status": "failed"}], "log": str(log)}
    empty.write(".claude/fake.json", script | {"get": {"db": FAILED}})
    page.goto(empty.serve())
    for title, button in (("Accounts", "Check connections"), ("Check", "Start and check")):
        go_to(page, title)
        press(page, button)
        time, runs = page.locator("time").inner_text(), log.read_text()
        page.reload()
        expect(page.locator("#results")).to_contain_text("✕failed")
        expect(page.locator("time")).to_have_text(time)
        assert log.read_text() == runs


def test_back_and_forward_keep_the_address_and_the_page_together(page, home):
    def expect_account(account, servers):
        expect(page).to_have_url(re.compile(f"account={account}(#|$)"))
        expect(menu(page, "account")).to_have_value(account)
        names(page, "servers").to_have_text(servers)

    first = ("claude-work", ["github", "postgres", "tickets"])
    second = ("codex", ["browser", "github"])
    page.goto(home.serve())
    menu(page, "account").select_option("claude-work")
    expect_account(*first)
    page.locator(".tiles .servers").click()
    menu(page, "account").select_option("codex")
    expect_account(*second)
    page.go_back()
    expect_account(*first)
    page.go_forward()
    expect_account(*second)
    go_to(page, "Changes")
    page.go_back()
    expect_account(*second)
    page.go_back()
    expect_account(*first)


def test_skill_has_the_state_of_the_chosen_client(page, home):
    rows = home.run("list")["skills"]
    states = {row["client"]: row["state"] for row in rows if row["name"] == "release-notes"}
    assert states["cursor"] != states["claude-code"]
    page.goto(home.serve())
    for client, state in states.items():
        menu(page, "client").select_option(client)
        row = page.locator("#skills li", has_text="release-notes")
        expect(row.locator(".badge")).to_contain_text(state)


def test_another_project_can_be_chosen_when_one_is_gone(page, home):
    home.write("code/blog/.mcp.json", {"mcpServers": {"comments": {"command": "npx"}}})
    projects = {str(home.path / "code" / name): {} for name in ("blog", "shop")}
    home.write(".claude.json", {"projects": projects})
    page.goto(home.serve())
    menu(page, "project").select_option("~/code/shop")
    expect(page).to_have_url(re.compile("shop"))
    shutil.rmtree(home.path / "code/shop")
    page.reload()
    expect(page.locator(".empty")).to_contain_text("~/code/shop is not a folder")
    menu(page, "project").select_option("~/code/blog")
    expect(page.locator("#servers")).to_contain_text("comments")
    expect(page).to_have_url(re.compile("blog"))


def test_names_are_not_broken_on_a_phone(page, empty):
    long = ["sequential-thinking", "customer_support_knowledge_base"]
    empty.write(".claude.json", {"mcpServers": {name: {"command": "gone"} for name in long}})
    failed = [{"name": name, "status": "failed"} for name in long]
    empty.write(".claude/fake.json", {"servers": failed})
    empty.write(".claude-work/.claude.json", {})
    count_lines = """names => names.map(name => {
        const range = document.createRange();
        range.selectNodeContents(name);
        return range.getClientRects().length;
    })"""
    page.set_viewport_size(NARROW)
    page.goto(empty.serve())
    assert page.locator("#grid tbody th span, .name").evaluate_all(count_lines) == [1] * 4
    go_to(page, "Accounts")
    press(page, "Check connections")
    assert page.locator(".name").evaluate_all(count_lines) == [1] * 2


def test_many_secrets_do_not_push_the_servers_down(page, empty):
    entry = {"command": "npx", "env": {"API_TOKEN": SECRET}}
    for number in range(200):
        empty.write(f"code/app-{number}/.mcp.json", {"mcpServers": {f"db-{number}": entry}})
    projects = {str(folder): {} for folder in (empty.path / "code").iterdir()}
    empty.write(".claude.json", {"projects": projects})
    page.goto(empty.serve())
    assert page.locator("#servers").bounding_box()["y"] < 1.5 * WIDE["height"]
    look_at(page, "many-secrets")
    page.get_by_text("Show 197 more files").click()
    expect(page.locator("#secrets .name").nth(199)).to_be_visible()


def test_packages_start_problems_hooks_and_subagents_are_shown(page, home):
    page.goto(home.serve())
    expect(page.locator("#servers")).to_contain_text("npx browser-mcp@1.4.0")
    expect(page.locator("#hooks")).to_contain_text("npx tidy-code for Edit")
    names(page, "agents").to_have_text(["planner"])
    expect(page.locator(".tiles .servers")).to_contain_text("1 may not start")
    for row in page.locator("#grid tr, #servers li").filter(has_text="files").all():
        expect(row).not_to_contain_text("✓")
        expect(row).to_contain_text("may not start")
    page.get_by_role("link", name="Show only what has a problem").click()
    names(page, "servers").to_have_text(["postgres", "tickets", "files"])
    expect(page.locator("#servers")).to_contain_text("PATH")


def test_one_server_or_one_project_is_checked(page, home):
    log, shop = home.path / "log", home.path / "code/shop"
    script = json.loads((home.path / ".claude/fake.json").read_text())
    script |= {"trusted": str(shop), "log": str(log), "get": {"tickets": FAILED, "*": CONNECTED}}
    home.write(".claude/fake.json", script)
    page.goto(url := home.serve() + "&project=~/code/shop&client=claude-code")
    page.locator("#servers summary", has_text="github").click()
    page.get_by_role("link", name="Check this server").click()
    expect(page.get_by_label("Server")).to_have_value("github")
    assert not log.exists()
    press(page, "Start and check")
    names(page, "checked").to_have_text(["github"])
    expect(page.locator("#checked")).to_contain_text("Tools read search")
    look_at(page, "check-server")

    page.goto(url)
    page.get_by_role("link", name="Check its servers").click()
    menu(page, "client").select_option("claude-code")
    press(page, "Start and check")
    expect(page.locator("#checked h2")).to_have_text("2 of 3 servers connected")
    expect(page.locator("#checked li", has_text="tickets")).to_contain_text("Fix")
    expect(page.locator("#checked")).to_contain_text("postgres (pending)")
    assert "CANARY" not in page.content()
    look_at(page, "check-project")


def test_skill_budget_is_drawn_to_scale(page, home):
    for number in range(40):
        words = f"Step {number} of a release. " * (20 + number)
        home.skill(f"code/shop/.claude/skills/step-{number}", words)
    claude = home.run("context", "--in", "code/shop")["clients"][0]
    assert claude["dropped"]
    page.goto(home.serve() + "&project=~/code/shop")
    marked = page.locator("#skills .badge", has_text="over budget")
    expect(marked).to_have_count(len(claude["dropped"]))
    page.get_by_role("link", name="See what takes the room").click()
    card = page.get_by_role("region", name="Claude Code")
    expect(card).to_contain_text(f"only the name of {len(claude['dropped'])} skills")
    expect(card.locator(".name").first).to_have_text(claude["items"][0]["name"])
    whole, fits = (card.locator(f".picture rect.{it}").bounding_box() for it in ("over", "yours"))
    share = claude["budget"] / claude["needed"]
    assert fits["width"] / whole["width"] == pytest.approx(share, abs=0.01)
    look_at(page, "budget")
    menu(page, "project").select_option("")
    expect(card.locator(".title .badge")).to_contain_text("✓")


def test_changes_since_the_snapshot_are_shown_and_none_is_taken(page, home):
    page.goto(home.serve())
    go_to(page, "Changes")
    expect(page.locator(".empty")).to_contain_text("heads snapshot")
    assert not (home.path / ".local").exists()
    snapshot = home.run("snapshot")
    page.reload()
    expect(page.locator(".empty h2")).to_have_text("Nothing changed")
    state = (home.path / ".claude.json").read_text()
    home.write(".claude.json", state.replace("browser-mcp@1.4.0", "browser-mcp@2.0.0"))
    home.write("code/shop/.mcp.json", {"mcpServers": {}})
    home.skill(".claude/skills/deploy", "Ships the main branch.")
    for _ in range(2):
        page.reload()
        names(page, "new").to_have_text(["browser", "deploy"])
    expect(page.locator("#new")).to_contain_text(re.compile("1.4.0 → .*2.0.0"))
    names(page, "changes").to_have_text(["postgres"])
    assert "CANARY" not in page.content()
    look_at(page, "changes")
    home.write(snapshot["path"].removeprefix("~/"), "{")
    page.reload()
    expect(page.locator(".empty h2")).to_have_text("The snapshot cannot be used")


def test_openapi_document_is_valid(empty):
    with urlopen(urljoin(empty.serve(), "/openapi.json")) as answer:
        validate(json.load(answer))


def test_checked_account_names_its_invalid_entries(page, empty):
    untyped = {"url": "https://docs.example/mcp"}
    servers = {"db": {"command": "npx"}, "docs": untyped, "wiki": untyped}
    empty.write(".claude.json", {"mcpServers": servers})
    empty.write(".claude/fake.json", {"servers": [{"name": "db", "status": "connected"}]})
    page.goto(empty.serve())
    go_to(page, "Accounts")
    press(page, "Check connections")
    card = page.get_by_role("region", name="claude", exact=True)
    expect(card).to_contain_text("1/1 connected")
    expect(card.locator(".title .badge")).to_contain_text("needs attention")
    for name in ("docs", "wiki"):
        expect(card).to_contain_text(f"server {name} in Claude Code")
    look_at(page, "accounts-invalid-entries")


def test_project_has_the_secrets_of_the_users_settings(page, empty):
    empty.write(".claude.json", {"projects": {str(empty.path / "app"): {}}})
    empty.write(".claude/settings.json", {"env": {"API_TOKEN": SECRET}})
    empty.skill("app/.claude/skills/tidy", "Tidies.")
    page.goto(empty.serve())
    menu(page, "project").select_option("~/app")
    expect(page.locator(".where")).to_contain_text("~/app")
    names(page, "secrets").to_have_text(["~/.claude/settings.json"])
    assert "CANARY" not in page.content()


def test_has_a_problem_keeps_secrets_and_blocked_rows(page, home):
    home.write(".codex/config.toml", "=")
    home.write(".claude/settings.json", {"deniedMcpServers": [{"serverName": "browser"}]})
    page.goto(home.serve())
    menu(page, "state").select_option("problem")
    names(page, "skills").to_have_text(["review"])
    expect(page.locator("#skills")).to_contain_text("blocked")
    expect(page.locator("#servers li", has_text="blocked")).to_contain_text("browser")
    expect(page.locator("#servers li", has_text="github")).to_have_count(0)
    expect(page.locator("#secrets")).to_contain_text("tracked by git")
    look_at(page, "problems")


def test_result_is_not_shown_once_the_file_is_repaired(page, empty):
    script = {"servers": [{"name": "db", "status": "failed"}], "get": {"db": FAILED}}
    empty.write(".claude/fake.json", script)
    page.goto(empty.serve())
    for title, button in (("Accounts", "Check connections"), ("Check", "Start and check")):
        empty.write(".claude.json", {"mcpServers": {"db": {"command": "npx", "args": ["old"]}}})
        go_to(page, title)
        press(page, button)
        expect(page.locator("#results")).to_contain_text("✕failed")
        empty.write(".claude.json", {"mcpServers": {"db": {"command": "npx", "args": ["new"]}}})
        page.reload()
        expect(page.locator("#results")).to_contain_text("changed since the last check")
        expect(page.locator("#results")).not_to_contain_text("failed")


def test_budget_of_a_second_account_is_its_own(page, empty):
    empty.write(".claude/settings.json", {"skillListingBudgetFraction": 0.5})
    empty.write(".claude-work/.claude.json", {})
    for number in range(60):
        empty.skill(f".claude-work/skills/step-{number}", f"Step {number} of a release. " * 40)
    (empty.path / "elsewhere").mkdir()
    arguments = ("context", "--account", "claude-work", "--in")
    assert not empty.run(*arguments, "~")["clients"][0]["dropped"]
    dropped = empty.run(*arguments, "elsewhere")["clients"][0]["dropped"]
    assert dropped
    page.goto(empty.serve())
    go_to(page, "Skill budget")
    menu(page, "account").select_option("claude-work")
    expect(page.locator("#results")).to_contain_text(f"only the name of {len(dropped)} skills")


@pytest.mark.parametrize(
    ("name", "reason"),
    [("blog-db", "belongs to the project ~/blog"), ("work-db", "belongs to the account")],
)
def test_check_says_where_a_server_is_that_does_not_load_here(page, empty, name, reason):
    blog = {"mcpServers": {"blog-db": {"command": "npx"}}}
    empty.write("blog/notes.txt", "")
    empty.write(".claude.json", {"projects": {str(empty.path / "blog"): blog}})
    empty.write(".claude-work/.claude.json", {"mcpServers": {"work-db": {"command": "npx"}}})
    page.goto(empty.serve())
    go_to(page, "Check")
    page.get_by_label("Server").fill(name)
    press(page, "Start and check")
    expect(page.locator("#checked")).to_contain_text(reason)


def test_any_folder_can_be_entered(page, empty):
    empty.write("clone/.cursor/mcp.json", {"mcpServers": {"fresh": {"command": "npx"}}})
    page.goto(empty.serve())
    page.get_by_label("Other folder").fill("~/clone")
    page.get_by_label("Other folder").press("Enter")
    names(page, "servers").to_have_text(["fresh"])
    expect(menu(page, "project")).to_have_value("~/clone")
    go_to(page, "Check")
    page.get_by_label("Other folder").fill("~/clone")
    press(page, "Start and check")
    expect(page.locator("#checked")).to_contain_text("in ~/clone")


def test_reload_during_a_check_says_so_and_then_shows_its_result(page, empty):
    empty.write(".claude.json", {"mcpServers": {"db": {"command": "npx"}}})
    empty.write(".claude/fake.json", {"servers": [{"name": "db", "status": "failed"}]})
    page.goto(empty.serve())
    go_to(page, "Accounts")
    press(page, "Check connections")
    slow = {"name": "db", "status": "connected", "absent_ms": 4000}
    empty.write(".claude/fake.json", {"servers": [slow]})
    page.get_by_role("button", name="Check connections").click()
    expect(page.locator("#progress")).to_contain_text("accounts")
    page.reload()
    expect(page.locator("#results")).to_contain_text("A check is running")
    expect(page.locator("#results")).not_to_contain_text("failed")
    expect(page.locator("tbody .badge")).to_contain_text("connected")
    expect(page.get_by_role("progressbar")).to_be_hidden()
