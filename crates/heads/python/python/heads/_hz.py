"""A listing as hz can take it. Its model rejects any enum value that it does not know."""

from typing import Any

_SKILL_SOURCES = {"code-user", "code-project", "code-plugin"}
_SERVER_SOURCES = _SKILL_SOURCES | {"code-local", "desktop", "desktop-extension"}

# For each of a server's enums, the values that hz knows, and what stands in for any other.
_SERVER_VALUES = {
    "transport": ({"stdio", "http", "sse"}, "unknown"),
    "auth": ({"none", "env", "header", "url", "keychain"}, "none-or-oauth"),
    "status": ({"self"}, "found"),
}

_COMMON = ("id", "name", "source", "origin", "fingerprint")
_SERVER = (*_COMMON, "command", "arguments", "host", "env_keys", "header_keys", "file")
_SKILL = (*_COMMON, "description", "frontmatter_keys", "files", "path")


def only_active(listing: dict[str, Any], account: str | None) -> dict[str, Any]:
    """Drops Claude's rows that are not known to load for `account`, and counts them in "next"."""
    kept, left_out = {}, 0
    for kind in ("servers", "skills"):
        kept[kind] = [row for row in listing[kind] if not _is_inactive(row, account)]
        left_out += len(listing[kind]) - len(kept[kind])
    hint = f"`heads list` shows {left_out} more, which are not active or are another account's."
    return listing | kept | {"next": [*listing["next"], hint] if left_out else listing["next"]}


def _is_inactive(row: dict[str, Any], account: str | None) -> bool:
    loads = row["state"] == "active" and row["account"] in (account, None)
    return row["source"] in _SERVER_SOURCES and not loads


def fit(listing: dict[str, Any]) -> dict[str, Any]:
    """Keeps hz's sources and fields, and says under "next" how many rows that cost."""
    servers = [_server(row) for row in listing["servers"] if row["source"] in _SERVER_SOURCES]
    skills = [_only(row, _SKILL) for row in listing["skills"] if row["source"] in _SKILL_SOURCES]
    hints = listing["next"]
    if left_out := len(listing["servers"]) - len(servers) + len(listing["skills"]) - len(skills):
        hints = [*hints, f"`heads list` shows {left_out} more, from other clients or sources."]
    return {
        "servers": servers,
        "skills": skills,
        "connectors": listing["connectors"],
        "skipped": [_only(row, ("path", "reason")) for row in listing["skipped"]],
        "next": hints,
    }


def _server(row: dict[str, Any]) -> dict[str, Any]:
    return _only(row, _SERVER) | {
        field: row[field] if row[field] in known else other
        for field, (known, other) in _SERVER_VALUES.items()
    }


def _only(row: dict[str, Any], fields: tuple[str, ...]) -> dict[str, Any]:
    return {field: value for field, value in row.items() if field in fields}
