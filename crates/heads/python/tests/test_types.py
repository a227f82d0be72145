"""The shipped types are true of the results."""

from importlib.resources import files
from types import UnionType
from typing import get_args, get_origin, get_type_hints, is_typeddict

import pytest

import heads
from heads import _documents


def fits(value, kind):
    if is_typeddict(kind) and isinstance(value, dict):
        fields = get_type_hints(kind)
        has_keys = kind.__required_keys__ <= value.keys() <= fields.keys()
        return has_keys and all(fits(item, fields[key]) for key, item in value.items())
    origin, inner = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return any(fits(value, choice) for choice in inner)
    if origin in (list, dict):
        items = value.values() if origin is dict else value
        return isinstance(value, origin) and all(fits(item, inner[-1]) for item in items)
    return type(value) is kind


@pytest.mark.parametrize(
    ("function", "arguments", "kind"),
    [
        (heads.scan, {"trust": "owner"}, _documents.Listing),
        (heads.scan, {"trust": "anyone"}, _documents.Summary),
        (heads.status, {"trust": "owner"}, _documents.Overview),
        (heads.health, {"trust": "owner"}, _documents.Health),
        (heads.account, {"trust": "owner", "name": "claude"}, _documents.Account),
        (heads.doctor, {"trust": "owner"}, _documents.Doctor),
        (heads.doctor, {"trust": "anyone"}, _documents.DoctorCounts),
        (heads.why, {"trust": "owner", "name": "acme-cart"}, _documents.Why),
        (heads.snapshot, {"trust": "owner"}, _documents.Snapshot),
        (heads.diff, {"trust": "owner", "a": "claude", "b": "codex"}, _documents.Diff),
        (heads.secrets, {"trust": "owner"}, _documents.Secrets),
        (heads.context, {"trust": "owner"}, _documents.Context),
        (heads.review, {"trust": "owner", "folder": "acme-shop", "base": "."}, _documents.Review),
        (heads.check, {"trust": "owner"}, _documents.Check),
        (heads.accounts, {"trust": "owner", "mcp": True}, _documents.Accounts),
        (heads.accounts, {"trust": "anyone", "mcp": True}, _documents.AccountCounts),
    ],
)
def test_result_has_the_fields_of_its_type(where, function, arguments, kind):
    assert fits(function(**where, **arguments), kind), "run `cargo xtask python-types`"


def test_stubs_are_in_the_wheel():
    assert all((files("heads") / name).is_file() for name in ("py.typed", "__init__.pyi"))
