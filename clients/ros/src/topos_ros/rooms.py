"""A floor plan. It reads the same file as toposctl, and must give the same labels."""

from __future__ import annotations

import json
import math
import unicodedata
from pathlib import Path
from typing import Any, NamedTuple, Sequence

DEFAULT_MARGIN = 0.5  # metres


class Room(NamedTuple):
    place: str
    folded: str
    corners: Sequence[tuple[float, float]]

    def depth(self, x: float, y: float) -> float:
        """The distance to the nearest wall, which is negative outside."""
        inside, nearest = False, math.inf
        for (ax, ay), (bx, by) in zip(self.corners, [*self.corners[1:], self.corners[0]]):
            edge_x, edge_y, to_x, to_y = bx - ax, by - ay, x - ax, y - ay
            if (ay > y) != (by > y) and to_x < edge_x * to_y / edge_y:
                inside = not inside
            square = edge_x * edge_x + edge_y * edge_y
            along = min(max((to_x * edge_x + to_y * edge_y) / square, 0), 1) if square else 0
            nearest = min(nearest, math.hypot(to_x - along * edge_x, to_y - along * edge_y))
        return nearest if inside else -nearest


class Rooms(NamedTuple):
    rooms: Sequence[Room]
    margin: float

    def place(self, x: float, y: float) -> str | None:
        """None outside every room, and within the margin of another place."""
        depths = [(room, room.depth(x, y)) for room in self.rooms]
        near = [room for room, depth in depths if depth >= 0 or depth > -self.margin]
        if any(depth >= 0 for _, depth in depths) and len({room.folded for room in near}) == 1:
            return near[0].place
        return None


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    names = [name for name, _ in pairs]
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f'"{name}" is given twice')
    return dict(pairs)


def parse_room(number: int, room: Any) -> Room:
    if not isinstance(room, dict) or room.keys() != {"place", "polygon"}:
        raise ValueError(f"room {number} must have a place and a polygon, and nothing else")
    place, polygon = room["place"], room["polygon"]
    if not isinstance(place, str) or not place.strip():
        raise ValueError(f"room {number}: its place must be a name")
    if not isinstance(polygon, list) or len(polygon) < 3:
        raise ValueError(f"room {number}: its polygon must be a list of 3 or more corners")
    for index, corner in enumerate(polygon, 1):
        if not isinstance(corner, list) or len(corner) != 2 or not all(map(is_number, corner)):
            raise ValueError(f"room {number}: corner {index} must be two numbers: [x, y]")
    folded = unicodedata.normalize("NFD", place.strip()).casefold()
    return Room(place.strip(), folded, [(x, y) for x, y in polygon])


def parse_rooms(plan: Any) -> Rooms:
    if not isinstance(plan, dict) or plan.keys() - {"margin"} != {"rooms"}:
        raise ValueError('it must have "rooms", may have a "margin" in metres, and nothing else')
    rooms, margin = plan["rooms"], plan.get("margin", DEFAULT_MARGIN)
    if not is_number(margin) or margin < 0:
        raise ValueError("the margin must be a number, and cannot be negative")
    if not isinstance(rooms, list) or not rooms:
        raise ValueError('"rooms" must be a list of one or more rooms')
    return Rooms([parse_room(number, room) for number, room in enumerate(rooms, 1)], margin)


def read_rooms(path: Path) -> Rooms:
    """Raises OSError, or a ValueError that names the file and the fault."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        return parse_rooms(json.loads(text, object_pairs_hook=without_repeats))
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8; save it as that") from None
    except ValueError as fault:
        raise ValueError(f"{path}: {fault}") from None
