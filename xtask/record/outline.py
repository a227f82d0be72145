"""Which keys a file has, and which values are worth trying for each.

An outline only tells the explorer where to look. What a client accepts is always asked.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

ANY_KEY = "*"


@dataclass
class Fields:
    """One form of a map."""

    shapes: dict[str, Shape] = field(default_factory=dict)
    required: list[str] = field(default_factory=list)


@dataclass
class Shape:
    """What is said to be valid in one place. It counts as valid even if no sample shows it."""

    # Of `string`, `number` and `boolean`. Also `object` and `array`, which are not looked into,
    # and `never`, a key of which nothing is expected to be valid.
    kinds: set[str] = field(default_factory=set)
    words: list[str] = field(default_factory=list)
    items: Shape | None = None
    maps: list[Fields] = field(default_factory=list)

    def add(self, other: Shape) -> None:
        self.kinds |= other.kinds
        self.words += [word for word in other.words if word not in self.words]
        self.maps += other.maps
        if self.items and other.items:
            self.items.add(other.items)
        self.items = self.items or other.items


def interface(source: str, name: str) -> Shape:
    """The interface of that name in a file of TypeScript declarations."""
    start = source.index(f"interface {name} {{")
    body = source[source.index("{", start) : source.index("\n}", start) + 2]
    body = re.sub(r"/\*.*?\*/", "", body, flags=re.S)
    return _Parser(re.findall(r"'[^']*'|[\w$]+|\S", body)).union()


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens[::-1]

    def take(self, token: str) -> bool:
        is_next = self.tokens[-1:] == [token]
        if is_next:
            self.tokens.pop()
        return is_next

    def expect(self, *tokens: str) -> None:
        for token in tokens:
            if not self.take(token):
                raise ValueError(f"expected `{token}` in an outline, before {self.tokens[-5:]}")

    def union(self) -> Shape:
        shape = self.one()
        while self.take("|"):
            shape.add(self.one())
        return shape

    def one(self) -> Shape:
        token = self.tokens.pop()
        if token == "{":
            shape = Shape(maps=[self.fields()])
        elif token == "(":
            shape = self.union()
            self.expect(")")
        elif token == "[":
            shape = Shape(items=self.union())
            while self.take(","):
                while self.take("."):
                    pass
                self.union()
            self.expect("]")
        elif token.startswith("'"):
            shape = Shape(words=[token.strip("'")])
        else:
            kind = "number" if token.isdigit() else token
            shape = Shape({kind} & {"string", "number", "boolean", "object", "never"})
        while self.take("["):
            self.expect("]")
            shape = Shape(items=shape)
        return shape

    def fields(self) -> Fields:
        fields = Fields()
        while not self.take("}"):
            if self.take("["):
                self.tokens.pop()
                self.expect(":", "string", "]")
                key = ANY_KEY
            else:
                key = self.tokens.pop().strip("'")
                if not self.take("?"):
                    fields.required.append(key)
            self.expect(":")
            shape = self.union()
            self.expect(";")
            if key != ANY_KEY or shape != Shape():
                fields.shapes[key] = shape
        return fields
