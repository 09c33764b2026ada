"""The server's answers. Each keeps its whole JSON object, as openapi.yaml describes it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Dict, NamedTuple

Json = Dict[str, Any]


class Candidate(NamedTuple):
    place: str
    probability: float


class Tracked(NamedTuple):
    """Where a robot is, given its earlier frames too."""

    place: str | None
    confidence: float


@dataclass
class Prediction:
    """`place` is None when the frame is not recognised. `tracked` needs a robot's name."""

    place: str | None
    confidence: float
    version: int
    candidates: list[Candidate]
    tracked: Tracked | None
    json: Json = field(repr=False)

    @classmethod
    def parse(cls, json: Json) -> Prediction:
        tracked = json.get("tracked")
        return cls(json["place"], json["confidence"], json["version"],
                   [Candidate(each["place"], each["probability"]) for each in json["candidates"]],
                   Tracked(tracked["place"], tracked["confidence"]) if tracked else None, json)


@dataclass
class Batch:
    """A row of the history. `flagged` means that it confidently contradicts the model."""

    id: int
    state: str
    version: int | None
    frames: int
    accuracy: float | None
    flagged: bool
    json: Json = field(repr=False)

    @classmethod
    def parse(cls, json: Json) -> Batch:
        return cls(json["id"], json["state"], json["version"], json["frames"], json["accuracy"],
                   json["flagged"], json)
