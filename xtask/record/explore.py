"""Finds out what a client accepts in each place of a file, by trying values there.

Each place is explored by a generator, which yields the documents that it wants judged and is sent
the answers. All places advance together, so that a client can judge many documents in one start.
crates/claude-scan/src/decide/recorded/mod.rs describes the lines that come out.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from outline import ANY_KEY, Fields, Shape

T = TypeVar("T")

# What a value costs: nothing, itself, or all that it stands in.
ACCEPTED, DROPPED, REFUSED = range(3)

# A text and a key that mean nothing to any client.
PLAIN = "zq"

# If one of these is accepted, a text has no form that a table could state.
PLAIN_TEXTS = [PLAIN, "a/b", "a.b", "a@b", "A_B", "1.2.3", "_zq"]

# The forms of text that a table can state, each with a sample.
FORMS = {
    "./*": "./zq",
    "./*.md": "./zq.md",
    "./*.json": "./zq.json",
    "./*.ts": "./zq.ts",
    "./*.d.ts": "./zq.d.ts",
    "./*.mcpb": "./zq.mcpb",
    "./*.dxt": "./zq.dxt",
    "/*": "/zq",
    "#*": "#aabbcc",
    "*:*": "zq:zq",
    "*://*": "https://127.0.0.1:9/zq",
    "*://*.mcpb": "https://127.0.0.1:9/zq.mcpb",
}

# Words that a client may accept without naming them anywhere.
UNLISTED_WORDS = ["manual", "on-failure", "guardian_subagent"]

# Words that older versions or guides have. Where one is refused, no newer version will bring it.
RETIRED_WORDS = ["untrusted", "always", "chat"]

NUMBERS = [-1, 0, 1, 100, 100_000, 10**9]

# The number of keys and items below which nothing is explored.
DEEPEST = 6

ALL_KEPT = object()


@dataclass(frozen=True)
class Answer:
    is_refused: bool = False
    # The document as the client has it afterwards, if the client tells.
    kept: Any = ALL_KEPT
    message: str = ""


Judge = Callable[[list[Any]], list[Answer]]
Asking = Generator[list[Any], list[Answer], T]


@dataclass(frozen=True)
class Place:
    """A place in a document that is otherwise valid."""

    path: str = ""
    steps: tuple[str | int, ...] = ()
    fill: Callable[[Any], Any] = lambda value: value

    def key(self, name: str, key: str, beside: dict[str, Any]) -> Place:
        path = f"{self.path}.{name}".removeprefix(".")
        return Place(path, (*self.steps, key), lambda value: self.fill({**beside, key: value}))

    def item(self) -> Place:
        return Place(f"{self.path}[]", (*self.steps, 0), lambda value: self.fill([value]))

    def variant(self, word: str) -> Place:
        return Place(f"{self.path}({word})", self.steps, self.fill)

    def costs(self, values: list[Any]) -> Asking[list[int]]:
        answers = yield [self.fill(value) for value in values]
        return [self.cost(answer) for answer in answers]

    def cost(self, answer: Answer) -> int:
        if answer.is_refused:
            return REFUSED
        kept = answer.kept
        for step in self.steps if kept is not ALL_KEPT else ():
            if not isinstance(kept, dict if isinstance(step, str) else list):
                return DROPPED
            if step not in (kept if isinstance(kept, dict) else range(len(kept))):
                return DROPPED
            kept = kept[step]
        return ACCEPTED

    def best(self, values: list[Any]) -> Asking[tuple[Any, int]]:
        """The first of the values that cost least. Usually that is the very first."""
        costs = yield from self.costs(values[:1])
        if costs != [ACCEPTED]:
            costs = yield from self.costs(values)
        return values[costs.index(min(costs))], min(costs)


@dataclass
class Tasks:
    """Runs generators side by side, and asks about no document twice."""

    judge: Judge
    waiting: list[Asking[None]] = field(default_factory=list)
    answers: dict[str, Answer] = field(default_factory=dict)

    def run(self) -> None:
        asking: list[tuple[Asking[None], list[str]]] = []
        while self.waiting or asking:
            new = list(dict.fromkeys(t for _, texts in asking for t in texts))
            new = [text for text in new if text not in self.answers]
            if new:
                answers = self.judge([json.loads(text) for text in new])
                self.answers.update(zip(new, answers, strict=True))
            ready = [(task, [self.answers[text] for text in texts]) for task, texts in asking]
            started, self.waiting, asking = self.waiting, [], []
            for task, reply in [*ready, *((task, None) for task in started)]:
                try:
                    documents = task.send(reply)
                except StopIteration:
                    continue
                asking.append((task, [json.dumps(document) for document in documents]))


def examples(shape: Shape) -> list[Any]:
    """Values that may be valid, the likeliest first."""
    texts = [*PLAIN_TEXTS[:3], ".zq", "zq@zq", *FORMS.values()]
    found = [_example(shape, text, 1) for text in texts]
    found += [_example(shape, PLAIN, 100_000), *shape.words]
    for fields in shape.maps[:1]:
        optional = [key for key in fields.shapes if key not in (*fields.required, ANY_KEY)]
        base = found[0] if isinstance(found[0], dict) else {}
        found += [{**base, key: _example(fields.shapes[key], PLAIN, 1)} for key in optional[:4]]
    return [json.loads(text) for text in dict.fromkeys(map(json.dumps, found))]


def _example(shape: Shape, text: str, number: int) -> Any:  # noqa: ANN401
    if shape.words:
        return shape.words[0]
    for kind, value in (("string", text), ("number", number), ("boolean", True), ("object", {})):
        if kind in shape.kinds:
            return value
    if "array" in shape.kinds:
        return []
    if shape.items:
        return [_example(shape.items, text, number)]
    if not shape.maps:
        return text
    fields = shape.maps[0]
    keys = [ANY_KEY] if list(fields.shapes) == [ANY_KEY] else fields.required
    return {
        text if key == ANY_KEY else key: _example(fields.shapes[key], text, number) for key in keys
    }


@dataclass
class Explorer:
    tasks: Tasks
    # Whether the table names the refused words. heads only warns of any other word then.
    lists_refused_words: bool = False
    # TOML has none.
    has_null: bool = True
    lines: dict[str, tuple[list[str], list[str]]] = field(default_factory=dict)

    def table(self, shape: Shape) -> dict[str, tuple[list[str], list[str]]]:
        self.tasks.waiting.append(self.map(Place(), shape))
        self.tasks.run()
        return self.lines

    def place(self, place: Place, shape: Shape, is_unknown_key: bool = False) -> Asking[None]:
        """Writes the line of one place, and starts on the places inside it."""
        simple = {"null": None} if self.has_null else {}
        simple |= {"true": True, "false": False}
        costs = yield from place.costs([*simple.values(), PLAIN, 1, [], [PLAIN], {}])
        *of_simple, of_text, of_number, of_empty_list, of_list, of_map = costs
        if shape.items:
            _, of_list = yield from place.best([[it] for it in examples(shape.items)])
        of_example = REFUSED if is_unknown_key else (yield from place.best(examples(shape)))[1]
        least = min(*costs, of_list, of_example)
        if least == REFUSED and (is_unknown_key or "never" in shape.kinds):
            self.lines[place.path] = ([], [])
            return

        columns = []
        # A key that is dropped whatever its value, such as an administrator's, is not wrong. One
        # that is always refused needs another key beside it, so only its outline is known.
        for limit in (min(least, DROPPED), DROPPED):
            if max(costs) <= limit or (least == REFUSED and shape == Shape()):
                columns.append(["any"])
                continue
            tokens = [name for name, cost in zip(simple, of_simple, strict=True) if cost <= limit]
            if "boolean" in shape.kinds and not {"true", "false"} & set(tokens):
                tokens += ["true", "false"]
            if of_number <= limit or "number" in shape.kinds:
                tokens.append((yield from _numbers(place, limit)))
            tokens += yield from self.texts(place, shape, limit, of_text <= limit)
            if of_list <= limit or shape.items or "array" in shape.kinds:
                tokens.append("list")
            elif of_empty_list <= limit:
                tokens.append("[]")
            if of_map <= limit or any(it.shapes for it in shape.maps) or "object" in shape.kinds:
                tokens.append("map")
            columns.append(tokens)
        self.lines[place.path] = (columns[0], columns[1])
        if len(place.steps) < DEEPEST:
            if shape.items:
                self.tasks.waiting.append(self.place(place.item(), shape.items))
            yield from self.map(place, shape)

    def texts(self, place: Place, shape: Shape, limit: int, is_free: bool) -> Asking[list[str]]:
        def accepted(texts: list[str]) -> Asking[list[str]]:
            costs = yield from place.costs(texts)
            return [text for text, cost in zip(texts, costs, strict=True) if cost <= limit]

        if not is_free and "string" in shape.kinds:
            is_free = bool((yield from accepted(PLAIN_TEXTS)))
        elif not is_free and shape.words and shape.words[0].islower():
            is_free = bool((yield from accepted([shape.words[0].upper()])))
        if is_free:
            odd = yield from accepted(["", "z q"])
            if "z q" not in odd and not (yield from accepted(["/z q", "./z q"])):
                return ["word", '""'] if "" in odd else ["word"]
            return ["text"] if "" in odd else ["filled"]

        tokens = []
        if "string" in shape.kinds:
            samples = yield from accepted(list(FORMS.values()))
            forms = [form for form, sample in FORMS.items() if sample in samples]
            if not forms:
                return ["text"]
            tokens = [f"like:{it}" for it in forms if not any(_covers(o, it) for o in forms)]
        guesses = [*UNLISTED_WORDS, *RETIRED_WORDS] if shape.words else []
        guesses = [*guesses, "true", "false"] if shape.kinds & {"boolean"} else guesses
        found = yield from accepted([*shape.words, *guesses])
        if not self.lists_refused_words:
            found = [*shape.words, *found]
        elif shape.words:
            refused = dict.fromkeys([*shape.words, *RETIRED_WORDS])
            tokens += [f"not:{word}" for word in refused if word not in found]
        return [f'"{word}"' for word in dict.fromkeys(found)] + tokens

    def map(self, place: Place, shape: Shape) -> Asking[None]:
        """Explores the keys of each form of map. A key such as `type` may tell the forms apart."""
        tag = _tag(shape.maps)
        if tag is None:
            yield from self.keys(place, shape.maps, None)
            return
        words = [fields.shapes[tag].words[0] for fields in shape.maps]
        base, cost = yield from place.best(examples(Shape(maps=shape.maps[:1])))
        if cost == REFUSED:
            return
        self.note(place, f"by:{tag}", REFUSED)
        self.note(place, f"needs:{tag}", (yield from _cost_without(place, base, tag, cost)))
        self.tasks.waiting.append(self.place(place.key(tag, tag, base), Shape(words=words)))
        for word, fields in zip(words, shape.maps, strict=True):
            self.lines[place.variant(word).path] = (["map"], ["map"])
            self.tasks.waiting.append(self.keys(place.variant(word), [fields], tag))

    def keys(self, place: Place, maps: list[Fields], tag: str | None) -> Asking[None]:
        seen = {tag}
        for fields in maps:
            base, least = yield from place.best(examples(Shape(maps=[fields])))
            if least == REFUSED:
                continue
            required = {key: base[key] for key in fields.required}
            for key in required if len(maps) == 1 else ():
                if key != tag:
                    cost = yield from _cost_without(place, base, key, least)
                    self.note(place, f"needs:{key}", cost)
            for name in [*fields.shapes, ANY_KEY]:
                if name not in seen:
                    seen.add(name)
                    self.tasks.waiting.append(self.key(place, fields, name, base, required))

    def key(
        self,
        place: Place,
        fields: Fields,
        name: str,
        base: dict[str, Any],
        required: dict[str, Any],
    ) -> Asking[None]:
        shape = fields.shapes.get(name, Shape())
        key = next(iter(base), PLAIN) if list(fields.shapes) == [ANY_KEY] else PLAIN
        inner = place.key(name, key if name == ANY_KEY else name, base)
        # The base may have one of several keys that exclude each other.
        if base != required and (yield from inner.best(examples(shape)))[1] != ACCEPTED:
            inner = place.key(name, key if name == ANY_KEY else name, required)
        yield from self.place(inner, shape, is_unknown_key=name not in fields.shapes)

    def note(self, place: Place, token: str, cost: int) -> None:
        """Adds a condition on a map, of which a breach has that cost."""
        columns = self.lines.setdefault(place.path, (["map"], ["map"]))
        for column, least in zip(columns, (DROPPED, REFUSED), strict=True):
            if cost >= least:
                column.append(token)


def _cost_without(place: Place, base: dict[str, Any], key: str, least: int) -> Asking[int]:
    [cost] = yield from place.costs([{name: it for name, it in base.items() if name != key}])
    return cost if cost > least else ACCEPTED


def _tag(maps: list[Fields]) -> str | None:
    """The key that has one word in each form, if there are several forms."""
    for key in maps[0].required if len(maps) > 1 else ():
        if all(key in it.required and len(it.shapes[key].words) == 1 for it in maps):
            return key
    return None


def _covers(wide: str, narrow: str) -> bool:
    start, _, end = wide.rpartition("*")
    return wide != narrow and narrow.startswith(f"{start}*") and narrow.endswith(end)


def _numbers(place: Place, limit: int) -> Asking[str]:
    def accepted(number: float) -> Asking[bool]:
        [cost] = yield from place.costs([number])
        return cost <= limit

    def edge(inside: int, outside: int) -> Asking[int]:
        while abs(inside - outside) > 1:
            # A limit is most often right at a sample.
            step = 1 if outside > inside else -1
            middle = inside + step if inside in NUMBERS else (inside + outside) // 2
            if (yield from accepted(middle)):
                inside = middle
            else:
                outside = middle
        return inside

    costs = yield from place.costs(NUMBERS)
    inside = [index for index, cost in enumerate(costs) if cost <= limit]
    if not inside:
        return "number:.."
    first, last = inside[0], inside[-1]
    low = (yield from edge(NUMBERS[first], NUMBERS[first - 1])) if first else None
    is_bounded = last + 1 < len(NUMBERS)
    high = (yield from edge(NUMBERS[last], NUMBERS[last + 1])) if is_bounded else ""
    start = "" if low is None else low
    if low is not None and (yield from accepted(low - 0.5)):
        return f"number:>{low - 1}..{high}"
    kind = "number" if (yield from accepted((low or 0) + 0.5)) else "whole"
    return f"{kind}:{start}..{high}"


def render(lines: dict[str, tuple[list[str], list[str]]]) -> Iterator[str]:
    """A line that accepts anything is left out, unless it leads to others or keeps a `*` off."""
    kept: dict[str, tuple[list[str], list[str]]] = {}
    for path in sorted(lines, reverse=True):
        parent = path.rpartition(".")[0]
        others = lines.get(f"{parent}.{ANY_KEY}".removeprefix("."), (["any"],))[0]
        is_needed = (
            lines[path][0] != ["any"]
            or (others != ["any"] and not path.endswith("]"))
            or any(it.startswith((f"{path}.", f"{path}[", f"{path}(")) for it in kept)
        )
        if is_needed:
            kept[path] = lines[path]
    for path, (accepted, tolerated) in sorted(kept.items()):
        columns = [accepted] if accepted == tolerated else [accepted, tolerated]
        yield "\t".join([path or ".", *(" ".join(it) or "nothing" for it in columns)])
