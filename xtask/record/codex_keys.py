"""The outline of Codex's config.toml, as Codex itself gives it away.

Its answer to `config/read` has the keys of each table that is set, and its errors name the words
and the fields that it expected. Where an error names nothing, any text or table may be valid.
"""

from __future__ import annotations

import json
import re
from typing import Any

from explore import PLAIN, Answer, Asking, Place, Tasks
from outline import ANY_KEY, Fields, Shape

DEEPEST = 4

# These hold another whole configuration, which Codex no longer reads.
NOT_ENTERED = ["profiles"]


def discover(tasks: Tasks, known: Shape, features: list[str]) -> Shape:
    """`known` has the keys that Codex does not give away."""
    known.maps[0].shapes["features"] = Shape(maps=[Fields(dict.fromkeys(features, Shape()))])
    shape = Shape()
    tasks.waiting.append(_map(tasks, Place(), shape, known))
    tasks.run()
    return shape


def allow_for_aliases(lines: dict[str, tuple[list[str], list[str]]]) -> None:
    """Where a table has keys of its own beside the user's, as `agents` does, Codex also takes older
    names for its own, and does not give them away. So any key there may have the value of any."""
    for path, columns in lines.items():
        parent = path.removesuffix(ANY_KEY)
        if path.endswith(ANY_KEY) and columns[0] not in ([], ["any"]):
            own = [it for it in lines if re.fullmatch(rf"{re.escape(parent)}\w+", it)]
            tokens = dict.fromkeys([*columns[0], *(it for key in own for it in lines[key][0])])
            kinds = [it for it in tokens if not it.startswith(("needs:", "not:"))]
            if own:
                lines[path] = (kinds, list(kinds))


def allow_for_layers(lines: dict[str, tuple[list[str], list[str]]]) -> None:
    """Codex merges its files before it judges their tables, so no one file needs a key."""
    for path, columns in lines.items():
        for column in columns if "[]" not in path else ():
            column[:] = [it for it in column if not it.startswith("needs:")]


def _place(tasks: Tasks, place: Place, shape: Shape, known: Shape) -> Asking[None]:
    if known.kinds or place.path in NOT_ENTERED:
        shape.kinds = known.kinds or {"object"}
        return
    as_text, as_list, as_number = yield [place.fill(it) for it in (PLAIN, [], 100)]
    if not as_number.is_refused:
        shape.kinds.add("number")
    if "unknown variant" in as_text.message:
        shape.words = _expected(as_text)
    elif not _has_wrong_type(as_text):
        shape.kinds.add("string")
    yield from _map(tasks, place, shape, known)
    # serde also takes a list for a table, with the fields in their order.
    if _has_wrong_type(as_list) or shape.maps or shape.words:
        return
    if "object" in shape.kinds or len(place.steps) >= DEEPEST:
        shape.kinds |= set() if as_list.is_refused else {"array"}
    else:
        shape.items = Shape()
        tasks.waiting.append(_place(tasks, place.item(), shape.items, Shape()))


def _map(tasks: Tasks, place: Place, shape: Shape, known: Shape) -> Asking[None]:
    base: dict[str, Any] = {key: PLAIN for it in known.maps for key in it.required}
    [answer] = yield [place.fill(base)]
    if _has_wrong_type(answer):
        return
    while (missing := re.search(r"missing field `(\w+)`", answer.message)) and answer.is_refused:
        key, samples = missing[1], [PLAIN, True, 1, [], {}]
        answers = yield [place.fill({**base, key: sample}) for sample in samples]
        fits = [not it.is_refused or "missing field" in it.message for it in answers]
        if key in base or not any(fits):
            break
        base[key], answer = samples[fits.index(True)], answers[fits.index(True)]
    if answer.is_refused or len(place.steps) >= DEEPEST:
        # A choice of words takes a table only for a word that has fields.
        forms = yield [place.fill({word: {}}) for word in shape.words]
        if not shape.words or any("missing field" in it.message for it in forms):
            shape.kinds.add("object")
        return

    hints = known.maps[0].shapes if known.maps else {}
    keys = [*base, *_keys_at(json.loads(answer.message), place.steps), *hints]
    others = yield [place.fill({**base, PLAIN: sample}) for sample in (1, PLAIN)]
    if "unknown field" in others[0].message:
        keys += _expected(others[0])
    elif any(it.is_refused for it in others):
        keys.append(ANY_KEY)
    fields = Fields({key: Shape() for key in sorted(set(keys))}, list(base))
    shape.maps.append(fields)
    for name, inner in fields.shapes.items():
        below = place.key(name, PLAIN if name == ANY_KEY else name, base)
        tasks.waiting.append(_place(tasks, below, inner, hints.get(name, Shape())))
        if base.get(name) is True:
            inner.kinds.add("boolean")


def _has_wrong_type(answer: Answer) -> bool:
    return answer.is_refused and "invalid type" in answer.message


def _expected(answer: Answer) -> list[str]:
    expected = answer.message.partition("expected")[2].partition("\n")[0]
    return re.findall(r"`([^`\s]+)`", expected)


def _keys_at(config: Any, steps: tuple[str | int, ...]) -> list[str]:  # noqa: ANN401
    for step in steps:
        try:
            config = config[step]
        except (KeyError, IndexError, TypeError):
            return []
    return (
        [key for key in config if re.fullmatch(r"[\w-]+", key)] if isinstance(config, dict) else []
    )
