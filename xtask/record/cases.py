"""What a real client loads in the home of a case. tests/cases/README.md has the format."""

from __future__ import annotations

import base64
import json
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clients import Claude, ClientExitedError, Codex, Home, scratch_home

Lists = dict[str, list[str]]

USUAL_LISTS = ["active_servers", "inactive_servers", "skills"]

# These only spare Copilot CLI and Gemini CLI some work at each start.
CACHE = tempfile.gettempdir() + "/cache"
QUICKER = {
    "COPILOT_PKG_CACHE_HOME": CACHE,
    "NODE_COMPILE_CACHE": CACHE,
    "GEMINI_CLI_NO_RELAUNCH": "true",
}

# What the other clients say when they refuse their configuration, and so load nothing.
REFUSALS = [
    "Please fix the configuration",
    "Configuration is invalid",
    "is not valid JSON",
    "mcpServers: Required",
]


@dataclass
class Case:
    content: dict[str, Any]

    @property
    def lists(self) -> list[str]:
        """A case asks for the lists that its `expect` has, or else for the usual ones."""
        return list(self.content.get("expect") or USUAL_LISTS)

    @contextmanager
    def home(self) -> Iterator[Home]:
        """Clients rewrite their files as they start, so each start gets a new home."""
        with scratch_home() as home:

            def fill(text: str) -> str:
                return text.replace("{{HOME}}", str(home.path))

            for root, key in ((home.path, "files"), (home.etc, "etc")):
                for name, it in self.content.get(key, {}).items():
                    is_text = isinstance(it, str)
                    home.write(root / name, fill(it) if is_text else base64.b64decode(it["base64"]))
            for name in self.content.get("git", []):
                home.run("git", "init", "--quiet", "--template=", name).check_returncode()
            for name, target in self.content.get("links", {}).items():
                (home.path / name).parent.mkdir(parents=True, exist_ok=True)
                (home.path / name).symlink_to(fill(target))
            home.folder = home.path / self.content.get("cwd", ".")
            home.folder.mkdir(parents=True, exist_ok=True)
            own = {name: fill(value) for name, value in self.content.get("env", {}).items()}
            home.variables = QUICKER | own
            yield home

    def output(self, command: str) -> tuple[str, str]:
        """Both are empty if the client refuses its configuration."""
        with self.home() as home:
            done = home.run(*command.split())
        if done.returncode and not any(it in done.stdout + done.stderr for it in REFUSALS):
            raise ValueError(f"`{command}` failed: {(done.stderr + done.stdout)[:300]}")
        return ("", "") if done.returncode else (done.stdout, done.stderr)


def record(client: str, content: dict[str, Any]) -> Lists:
    case = Case(content)
    found = ASKERS[client](case)
    return {name: sorted(found.get(name, [])) for name in case.lists}


def _servers(is_active: dict[str, bool]) -> Lists:
    return {
        "active_servers": [name for name, active in is_active.items() if active],
        "inactive_servers": [name for name, active in is_active.items() if not active],
    }


def _hook(event: str, command: str | None, kind: str) -> str:
    program = Path(command.split()[0].strip("\"'")).name if command else kind
    return f"{event} {program}"


def _claude_code(case: Case) -> Lists:
    found: Lists = {}
    wants_hooks = "active_hooks" in case.lists
    options = [] if wants_hooks else ["--settings", '{"disableAllHooks": true}']
    try:
        with case.home() as home, Claude(home, *options) as claude:
            commands = [it for it in claude.ask("initialize")["commands"] if not it.get("builtin")]
            if "agents" in case.lists:
                agents = claude.ask("get_context_usage", detail="summary")["agents"]
                found["agents"] = [it["agentType"] for it in agents]
                # `claude mcp list` leaves out the servers of subagents.
                servers = claude.ask("mcp_status")["mcpServers"]
                found |= _servers({it["name"]: it["status"] != "disabled" for it in servers})
            if wants_hooks:
                found["active_hooks"] = list(_claude_hooks(claude))
            # A person can call the commands, and the model the skills. One folder may be in both.
            skills = [it for it in claude.ask("reload_skills")["skills"] if not it.get("builtin")]
            names = [{it["name"], *it.get("aliases", [])} for it in (*commands, *skills)]
            called = set().union(*names[: len(commands)])
            only_for_model = zip(skills, names[len(commands) :], strict=True)
            found["skills"] = [it["name"] for it in commands]
            found["skills"] += [it["name"] for it, own in only_for_model if not own & called]
    except ClientExitedError:
        pass
    if "active_servers" in case.lists and "agents" not in case.lists:
        # Unlike `claude -p`, this applies approvals as an interactive session does.
        with case.home() as home:
            listing = home.run("claude", "mcp", "list").stdout.partition("MCP config diagnostics")[
                0
            ]
        rows = re.findall(r"^(.*?): .*? - (?:[^\w\s-]|-) (.*)$", listing, re.M)
        off = ("Disabled", "Pending approval", "Rejected", "Not configured", "Blocked")
        found |= _servers({name: not status.startswith(off) for name, status in rows})
    return found


def _claude_hooks(claude: Claude) -> Iterator[str]:
    listing = claude.ask("get_hooks_listing")
    for hook in listing["hooks"]:
        if not hook.get("disabled"):
            command = hook["commandText"] if hook["type"] == "command" else None
            yield _hook(hook["event"], command, hook["type"])
    # Where the administrator restricts hooks, the listing only counts the administrator's own.
    policy = listing["policy"]
    is_restricted = policy["managedOnly"] or policy["pluginOnly"]
    is_listed = any(hook["source"] == "policySettings" for hook in listing["hooks"])
    if is_restricted and policy["policyHookCount"] and not is_listed:
        sources = claude.ask("get_settings")["sources"]
        [managed] = [it["settings"] for it in sources if it["source"] == "policySettings"]
        for event, groups in managed["hooks"].items():
            for hook in (it for group in groups for it in group["hooks"]):
                yield _hook(event, hook.get("command"), hook["type"])


def _codex(case: Case) -> Lists:
    with case.home() as home:
        listing = home.run("codex", "mcp", "list", "--json")
        if listing.returncode:
            return {}
        found = _servers({it["name"]: it["enabled"] for it in json.loads(listing.stdout)})
        with Codex(home) as codex:
            folders = [str(home.folder)]
            skills = codex.ask("skills/list", cwds=folders, forceReload=True)["result"]["data"][0]
            hooks = codex.ask("hooks/list", cwds=folders)["result"]["data"][0]["hooks"]
    own = [it for it in skills["skills"] if it["scope"] != "system"]
    found["skills"] = [it["name"] for it in own if it["enabled"]]
    for hook in filter(lambda it: it["enabled"], hooks):
        event = hook["eventName"][0].upper() + hook["eventName"][1:]
        kind = re.sub("[A-Z]", lambda it: f"_{it[0].lower()}", hook["handlerType"])
        is_reviewed = hook["trustStatus"] in ("trusted", "managed")
        name = "active_hooks" if is_reviewed else "unreviewed_hooks"
        found.setdefault(name, []).append(_hook(event, hook.get("command"), kind))
    return found


def _gemini(case: Case) -> Lists:
    # Listing the skills starts the servers as a session does, but applies no allow list.
    skills, started = case.output("gemini skills list")
    rows = r"^[^\w\s] (.*?)(?: \(from .*?\))?: .* - (\w+)$"
    states = dict(re.findall(rows, case.output("gemini mcp list")[1], re.M))
    tried = re.findall(r"Error during discovery for MCP server '(.*?)':", started)
    is_active = dict.fromkeys(states, False) | {it: states.get(it) != "Blocked" for it in tried}
    return _servers(is_active) | {"skills": re.findall(r"^(\S.*) \[Enabled\]$", skills, re.M)}


def _opencode(case: Case) -> Lists:
    rows = re.findall(r"^●  \S (.*) (\w+)$", case.output("opencode mcp list")[0], re.M)
    skills = json.loads(case.output("opencode debug skill")[0] or "[]")
    own = [it["name"] for it in skills if it["location"] != "<built-in>"]
    return _servers({name: state != "disabled" for name, state in rows}) | {"skills": own}


def _copilot(case: Case) -> Lists:
    servers = json.loads(case.output("copilot mcp list --json")[0] or "{}").get("mcpServers", {})
    skills = json.loads(case.output("copilot skill list --json")[0] or "[]")
    is_active = {name: it["enabled"] and not it.get("disabled") for name, it in servers.items()}
    own = [it["name"] for it in skills if it["enabled"] and it["source"] != "builtin"]
    return _servers(is_active) | {"skills": own}


def _cline(case: Case) -> Lists:
    config = json.loads(case.output("cline config --json")[0])
    skills = [it["name"] for it in config["skills"] if it["enabled"]]
    return _servers({it["name"]: it["enabled"] for it in config["mcp"]}) | {"skills": skills}


ASKERS: dict[str, Callable[[Case], Lists]] = {
    "claude-code": _claude_code,
    "codex": _codex,
    "gemini": _gemini,
    "opencode": _opencode,
    "copilot": _copilot,
    "cline": _cline,
}
