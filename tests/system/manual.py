"""Reads the manual: its pages, and the fenced examples in them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from contract import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    page: str
    section: str
    language: str
    text: str

    @property
    def commands(self) -> str:
        """What the reader types. In a transcript that follows a prompt; the rest is output."""
        if self.language == "sh":
            return self.text
        return "".join(re.findall(r"^\w*\$ ((?:.*\\\n)*.*\n)", self.text, re.MULTILINE))


def prose(text: str) -> str:
    return FENCED.sub("", text)


def anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def anchors(text: str) -> list[str]:
    return [anchor(heading) for heading in HEADING.findall(prose(text))]


def blocks() -> Iterator[Block]:
    for page in PAGES:
        text = page.read_text()
        for match in FENCED.finditer(text):
            yield Block(page.name, anchors(text[:match.start()])[-1], *match.groups())
