"""The tables of what each client accepts, and how each client is asked."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import codex_keys
from clients import Claude, Codex, Home, scratch_home
from explore import PLAIN, Answer, Explorer, Judge, Tasks, render
from outline import ANY_KEY, Fields, Shape, interface

OUTLINES = (Path(__file__).parent / "outlines.d.ts").read_text()

Lines = dict[str, tuple[list[str], list[str]]]


def explore(judge: Judge, shape: Shape) -> Lines:
    return Explorer(Tasks(judge)).table(shape)


def each(judge: Callable[[Any], Answer]) -> Judge:
    return lambda documents: [judge(document) for document in documents]


def claude_code(sdk_types: str) -> Iterator[tuple[str, Iterator[str]]]:
    settings = interface(sdk_types, "Settings")
    [groups] = settings.maps[0].shapes["hooks"].maps[0].shapes.values()
    assert groups.items
    hook = groups.items.maps[0].shapes["hooks"].items
    assert hook
    settings.maps[0].shapes["hooks"] = Shape({"object"})

    with scratch_home() as home:
        home.folder = home.write("project/README", "").parent
        with Claude(home, "--strict-mcp-config") as claude:
            claude.ask("initialize")

            def judge(document: dict[str, Any]) -> Answer:
                """Claude Code reads its settings anew for each request."""
                mark = claude.count
                home.write(".claude/settings.json", json.dumps({**document, "mark": mark}))
                sources = claude.ask("get_settings")["sources"]
                kept = [it["settings"] for it in sources if it["source"] == "userSettings"]
                if kept and kept[0].get("mark") != mark:
                    raise ValueError("Claude Code answered for an earlier settings file")
                return Answer(is_refused=not kept, kept=kept[0] if kept else None)

            def on(event: str, entry: object) -> dict[str, Any]:
                return {"hooks": {event: [{"hooks": [entry]}]}}

            def judge_hook(document: dict[str, Any]) -> Answer:
                answer = judge(on("Stop", document.get("hook")))
                groups = (answer.kept or {}).get("hooks", {}).get("Stop") or [{}]
                hooks = groups[0].get("hooks")
                return Answer(is_refused=not hooks, kept={"hook": hooks and hooks[0]})

            events = [it["name"] for it in claude.ask("get_hooks_listing")["eventCatalog"]]
            is_guard = {it: judge(on(it, {"type": "command"})).is_refused for it in events}
            yield "events", (f"{it}\t{'file' if is_guard[it] else 'hook'}" for it in events)
            one_hook = Shape(maps=[Fields({"hook": hook}, ["hook"])])
            yield "hook", render(_below("hook", explore(each(judge_hook), one_hook)))
            yield "settings", render(explore(each(judge), settings))

    for name, outline, file in [
        ("manifest", "PluginManifest", ".claude-plugin/plugin.json"),
        ("plugin-hooks", "PluginHooksFile", "hooks/hooks.json"),
    ]:
        yield name, render(explore(_claude_plugins(file), interface(OUTLINES, outline)))
    yield "subagent", render(explore(_claude_subagents, interface(OUTLINES, "ClaudeSubagent")))


def _below(key: str, lines: Lines) -> Lines:
    inner = {path: it for path, it in lines.items() if path.startswith(key)}
    return {path.removeprefix(key).removeprefix("."): it for path, it in inner.items()}


def _claude_plugins(file: str) -> Judge:
    def judge(documents: list[Any]) -> list[Answer]:
        with scratch_home() as home:
            for number, document in enumerate(documents):
                home.write(f"kits/{number}/.claude-plugin/plugin.json", f'{{"name":"k{number}"}}')
                home.write(f"kits/{number}/{file}", json.dumps(document))
            folder = str(home.path / "kits")
            listing = home.run("claude", "--plugin-dir", folder, "plugin", "list", "--json")
        # A plugin that was refused has no name to be listed under.
        failed = [it for it in json.loads(listing.stdout) if it["id"].startswith("inline[")]
        refused = {Path(it["errorDetails"][0]["path"]).name for it in failed}
        return [Answer(is_refused=str(number) in refused) for number in range(len(documents))]

    return judge


def _with_own_name(document: dict[str, Any], number: int) -> dict[str, Any]:
    """Of subagents with one name, a client keeps one."""
    return {**document, "name": f"{PLAIN}{number}"} if document.get("name") == PLAIN else document


def _claude_subagents(documents: list[Any]) -> list[Answer]:
    with scratch_home() as home:
        for number, document in enumerate(documents):
            frontmatter = json.dumps(_with_own_name(document, number))
            home.write(f".claude/agents/{number}.md", f"---\n{frontmatter}\n---\nBody.\n")
        with Claude(home, "--strict-mcp-config") as claude:
            agents = claude.ask("get_context_usage", detail="summary")["agents"]
    loaded = {Path(agent["path"]).stem for agent in agents}
    return [Answer(is_refused=str(number) not in loaded) for number in range(len(documents))]


def codex() -> Iterator[tuple[str, Iterator[str]]]:
    with scratch_home() as home:
        home.write(".codex/config.toml", "")
        features = home.run("codex", "features", "list").stdout
        with Codex(home) as server:
            tasks = Tasks(each(lambda document: _codex_config(home, server, document)))
            names = [line.split()[0] for line in features.splitlines() if line.strip()]
            config = codex_keys.discover(tasks, interface(OUTLINES, "CodexConfig"), names)
            lines = Explorer(tasks, lists_refused_words=True, has_null=False).table(config)
            codex_keys.allow_for_aliases(lines)
            codex_keys.allow_for_layers(lines)
            _mark_keys_that_projects_cannot_set(home, server, lines)
            yield "config", render(lines)

            home.write(".codex/config.toml", "")
            judge = each(lambda document: _codex_hook(home, server, document))
            yield "hook", render(_below("hook", explore(judge, interface(OUTLINES, "CodexHook"))))
    subagent = interface(OUTLINES, "CodexSubagent")
    shared = [key for key in config.maps[0].shapes if key != ANY_KEY]
    lines = Explorer(Tasks(_codex_subagents), has_null=False).table(subagent)
    # It may have the keys of config.toml, whose values that table judges.
    yield "subagent", render(dict.fromkeys(shared, (["any"], ["any"])) | lines)


def _toml(value: object, is_file: bool = True) -> str:
    if isinstance(value, dict):
        fields = [f"{json.dumps(key)} = {_toml(it, False)}" for key, it in value.items()]
        return "\n".join(fields) if is_file else f"{{{', '.join(fields)}}}"
    if isinstance(value, list):
        return f"[{', '.join(_toml(item, False) for item in value)}]"
    return json.dumps(value)


def _codex_config(home: Home, server: Codex, document: dict[str, Any]) -> Answer:
    home.write(".codex/config.toml", _toml(document))
    reply = server.ask("config/read")
    if "error" in reply:
        return Answer(is_refused=True, message=reply["error"]["message"])
    # The answer leaves some accepted values out, so it serves only to name keys.
    return Answer(message=json.dumps(reply["result"]["config"]))


def _mark_keys_that_projects_cannot_set(home: Home, server: Codex, lines: Lines) -> None:
    project = home.write("project/.git/HEAD", "ref: refs/heads/main\n").parent.parent
    trust = {"projects": {str(project): {"trust_level": "trusted"}}}
    home.write(".codex/config.toml", _toml(trust))
    for key, columns in lines.items():
        if re.fullmatch(r"\w+", key) and "any" not in columns[0]:
            wrong = 1 if "true" in columns[0] else True
            home.write(project / ".codex/config.toml", _toml({key: wrong}))
            if "error" not in server.ask("config/read", cwd=str(project)):
                for column in columns:
                    column.append("not-in-projects")


def _codex_hook(home: Home, server: Codex, document: dict[str, Any]) -> Answer:
    """A second hook shows whether the file was read."""
    hooks = [{"type": "command", "command": "witness"}, document.get("hook")]
    home.write(".codex/hooks.json", json.dumps({"hooks": {"PreToolUse": [{"hooks": hooks}]}}))
    listed = server.ask("hooks/list", cwds=[str(home.path)])["result"]["data"][0]["hooks"]
    return Answer(is_refused=not listed, kept=document if len(listed) > 1 else {})


def _codex_subagents(documents: list[Any]) -> list[Answer]:
    """Codex has no listing of subagents, but warns of each file that it ignores."""
    with scratch_home() as home:
        for number, document in enumerate(documents):
            home.write(f".codex/agents/q{number}.toml", _toml(_with_own_name(document, number)))
        with Codex(home) as server:
            server.ask("config/read")
            warnings = json.dumps(server.notifications)
    # Some warnings name the subagent, and not its file.
    refused = set(re.findall(rf"(?:/q|`{PLAIN})(\d+)\b", warnings))
    return [Answer(is_refused=str(number) in refused) for number in range(len(documents))]


def opencode() -> Iterator[tuple[str, Iterator[str]]]:
    def judge(documents: list[Any]) -> list[Answer]:
        """OpenCode stops at the first bad file, but names every bad subagent of opencode.json."""
        agents = {f"q{number}": document for number, document in enumerate(documents)}
        with scratch_home() as home:
            # It is refused for certain, so that OpenCode ends before it installs anything.
            config = {"agent": {**agents, "last": {"tools": 1}}}
            home.write(".config/opencode/opencode.json", json.dumps(config))
            # OpenCode ends before a pipe has taken all of a long error.
            home.run("sh", "-c", "opencode debug config 2> errors")
            errors = (home.path / "errors").read_text()
        if "agent.last" not in errors:
            raise ValueError(f"OpenCode did not list every fault: {errors[:300]}")
        refused = set(re.findall(r" agent\.(q\d+)\b", errors))
        return [Answer(is_refused=name in refused) for name in agents]

    yield "subagent", render(explore(judge, interface(OUTLINES, "OpenCodeSubagent")))
