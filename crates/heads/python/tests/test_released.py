"""What the newest release offers. Take a name out only with an upgrade step in CHANGELOG.md."""

from inspect import Parameter, signature

import pytest

import heads
from heads import _documents

PLACES = {"system_root": None, "allow_links_into": ()}
FILTERS = {"folder": None, "client": None, "account": None}
REQUIRED = Parameter.empty
OWNER = {"trust": REQUIRED, **PLACES}
SCAN = {**OWNER, **FILTERS}

# For each function, the arguments that may be given by position, then the rest, with defaults.
FUNCTIONS = {
    "scan": ({"home": None}, {"kind": None, "state": None, **SCAN}),
    "doctor": ({"home": None}, {"trust": REQUIRED, **FILTERS, **PLACES}),
    "why": ({"name": REQUIRED, "home": None}, {"trust": REQUIRED, **FILTERS, **PLACES}),
    "accounts": ({"home": None}, {"trust": REQUIRED, "mcp": False, "timeout": None, **PLACES}),
    "scan_for_hz": ({"home": None}, {"only_active": False, **FILTERS, **PLACES}),
    "status": ({"home": None}, SCAN),
    "summary": ({"home": None}, SCAN),
    "context": ({"home": None}, SCAN),
    "secrets": ({"home": None}, {"files": None, "staged": False, **SCAN}),
    "check": ({"name": None, "home": None}, {"timeout": None, **SCAN}),
    "snapshot": ({"name": None, "home": None}, OWNER),
    "diff": ({"a": None, "b": None, "home": None}, {"since": None, **SCAN}),
    "health": ({"home": None}, {"deep": False, "timeout": None, **OWNER}),
    "account": ({"name": REQUIRED, "home": None}, {"mcp": False, "timeout": None, **OWNER}),
    "add_account": (
        {"name": REQUIRED, "home": None},
        {"runner": REQUIRED, "dir": REQUIRED, "token_env": None, **OWNER},
    ),
    "remove_account": ({"name": REQUIRED, "home": None}, OWNER),
    "run_as": ({"name": REQUIRED, "command": REQUIRED, "home": None}, OWNER),
}

TYPES = """Account AccountCounts Accounts Attention Doctor DoctorCounts Listing Mcp
McpPlugin McpServer Note Plugin Server Skill Skipped Spot Summary Why
Agent AlsoIn Change ChangedField Check CheckedContext CheckedServer ClientContext Context
ContextItem Diff Finding Grid GridCell GridColumn GridRow Health HealthRow Hook Loaded Locator
Overview Package Problem Secrets Snapshot Tool Totals"""


def test_types_keep_their_names():
    assert set(TYPES.split()) <= vars(_documents).keys()


def test_names_are_still_exported():
    assert {"__version__", *FUNCTIONS} <= set(heads.__all__)
    assert isinstance(heads.__version__, str)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_function_keeps_its_arguments_and_defaults(name):
    positional, named = FUNCTIONS[name]
    released, current = positional | named, signature(getattr(heads, name))
    assert list(current.bind(*positional, **named).arguments)[: len(positional)] == list(positional)
    current.bind(**released)
    for argument, default in released.items():
        assert default is REQUIRED or current.parameters[argument].default == default


def test_listing_for_hz_keeps_its_fields(where):
    listing = heads.scan_for_hz(**where)
    common = {"id", "name", "source", "origin", "fingerprint"}
    server = {"transport", "command", "arguments", "host", "auth", "env_keys", "header_keys"}
    assert {"servers", "skills", "connectors", "skipped", "next"} <= listing.keys()
    assert common | server | {"status", "file"} <= listing["servers"][0].keys()
    assert (
        common | {"description", "frontmatter_keys", "files", "path"} <= listing["skills"][0].keys()
    )
    assert {"path", "reason"} <= listing["skipped"][0].keys()
