"""The sealed half of `cargo xtask record`: asks the clients, and writes or compares the answers."""

from __future__ import annotations

import argparse
import difflib
import json
import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cases
import tables
from clients import ClientExitedError, version

ROOT = Path(__file__).resolve().parents[2]
TABLES = ROOT / "crates/claude-scan/src/decide/recorded"


def record_tables(sdk_types: Path, is_check: bool) -> Iterator[bool]:
    for folder, title, program, recorded in [
        ("claude-code", "Claude Code", "claude", tables.claude_code(sdk_types.read_text())),
        ("codex", "Codex", "codex", tables.codex()),
        ("opencode", "OpenCode", "opencode", tables.opencode()),
    ]:
        header = [
            f"# {title} {version(program)}",
            "# Written by `cargo xtask record`. Do not edit.",
        ]
        for name, lines in recorded:
            file, now = TABLES / folder / f"{name}.tsv", list(lines)
            before = file.read_text().splitlines()[len(header) :] if file.exists() else []
            print(f"  {folder}/{name}: {len(now)} lines", flush=True)
            for line in list(difflib.unified_diff(before, now, lineterm="", n=0))[2:]:
                if before and not line.startswith("@@"):
                    print(f"    {line}")
            if not is_check:
                file.parent.mkdir(exist_ok=True)
                file.write_text("\n".join([*header, *now, ""]))
            yield not is_check or before == now


def record_case(file: Path, is_check: bool) -> bool:
    case, name = json.loads(file.read_text("utf-8")), f"{file.parent.name}/{file.stem}"
    try:
        now = cases.record(file.parent.name, case)
    except (ClientExitedError, KeyError, ValueError) as error:
        print(f"  {name} could not be recorded: {error!r}", flush=True)
        return False
    if now == case.get("expect"):
        return True
    print(f"  {name}\n    -{case.get('expect')}\n    +{now}", flush=True)
    if not is_check:
        file.write_text(json.dumps({**case, "expect": now}, indent=2) + "\n")
    return not is_check


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--tables", type=Path, metavar="SDK_TYPES")
    parser.add_argument("cases", nargs="*", type=Path)
    arguments = parser.parse_args()
    if os.environ.get("HEADS_SEALED") != "1":
        sys.exit("This starts real clients. Run it as `cargo xtask record`, which seals them in.")
    results = list(record_tables(arguments.tables, arguments.check)) if arguments.tables else []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results += pool.map(lambda file: record_case(file, arguments.check), arguments.cases)
    print(f"  {len(results)} asked, {results.count(False)} differ or failed")
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
