"""Seeded, simulated pictures of places that are easy to tell apart."""

from __future__ import annotations

import base64
import functools
import io
import zlib
from collections.abc import Iterable
from typing import Any

import numpy
from PIL import Image, ImageDraw

PLACES = ("kitchen", "corridor", "office", "lab", "hall", "store")
WIDTH, HEIGHT = 160, 120


@functools.lru_cache(maxsize=None)
def panorama(place: str) -> Image.Image:
    """Striped walls with furniture. Any name has a look; those in PLACES differ most."""
    number = PLACES.index(place) if place in PLACES else zlib.crc32(place.encode())
    random = numpy.random.default_rng(number)
    angle, period = number * 1.13 % numpy.pi, 9 + number * 7 % 17
    y, x = numpy.mgrid[:HEIGHT * 2, :WIDTH * 4]
    stripes = numpy.sin((x * numpy.cos(angle) + y * numpy.sin(angle)) * 2 * numpy.pi / period)
    wall = 128 + 50 * numpy.cos(number * 2.4 + numpy.array([0, 2.1, 4.2]))
    image = Image.fromarray((wall + 55 * stripes[..., None]).astype(numpy.uint8))
    draw = ImageDraw.Draw(image)
    for _ in range(40):
        left, top = random.integers(0, image.size)
        width, height = random.integers(8, 44, 2)
        colour = tuple(int(v) for v in (wall + random.normal(0, 45, 3)).clip(0, 255))
        (draw.ellipse if number % 2 else draw.rectangle)(
            (left, top, left + width, top + height), colour)
    return image


def pixels(place: str, view: int = 0, size: tuple[int, int] = (WIDTH, HEIGHT)) -> Image.Image:
    """One RGB view of a place. Each view number has its own direction, light and noise."""
    random = numpy.random.default_rng([view, zlib.crc32(place.encode())])
    left, top = random.integers(0, (WIDTH * 3, HEIGHT))
    crop = numpy.asarray(panorama(place).crop((left, top, left + WIDTH, top + HEIGHT)))
    lit = crop * random.uniform(0.85, 1.1) + random.normal(0, 2, (HEIGHT, WIDTH, 1))
    return Image.fromarray(lit.clip(0, 255).astype(numpy.uint8)).resize(size)


def encode(image: Image.Image, kind: str = "JPEG", **options: Any) -> bytes:
    out = io.BytesIO()
    image.save(out, kind, **options)
    return out.getvalue()


@functools.lru_cache(maxsize=None)
def picture(place: str, view: int = 0, kind: str = "JPEG") -> bytes:
    return encode(pixels(place, view), kind)


def black() -> bytes:
    return encode(Image.new("RGB", (WIDTH, HEIGHT)))


def frame(place: str, view: int = 0, label: str | None = None, **fields: Any) -> dict[str, Any]:
    """A frame of a JSON batch that shows `place`, and is labelled so unless `label` is given."""
    return {"place": label or place, "image": base64.b64encode(picture(place, view)).decode(),
            "name": f"{place}-{view}.jpg", **fields}


def frames(places: Iterable[str] = PLACES[:3], views: Iterable[int] = range(6),
           **fields: Any) -> list[dict[str, Any]]:
    views = list(views)
    return [frame(place, view, **fields) for place in places for view in views]
