"""Turns what a caller has (files, bytes, arrays, vectors) into what the API takes."""

from __future__ import annotations

import base64
import json
import os
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Sequence, Union, cast

from .results import Json


class Pose(NamedTuple):
    """In metres and radians."""

    x: float
    y: float
    theta: float = 0.0


@dataclass(frozen=True)
class Pixels:
    """A raw frame: mono8, rgb8, bgr8 or yuyv. `stride` is the bytes in a row, if it is padded."""

    data: bytes = field(repr=False)
    encoding: str
    width: int
    height: int
    stride: int | None = None


class Array(Protocol):
    """What is needed of a NumPy array, so that NumPy itself is not."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def dtype(self) -> Any: ...
    def __getitem__(self, index: Any) -> Any: ...
    def tobytes(self) -> bytes: ...
    def tolist(self) -> Any: ...


Image = Union[str, "os.PathLike[str]", bytes, bytearray, memoryview, Pixels, Array, Sequence[float]]
Time = Union[float, datetime, str]


@dataclass(frozen=True)
class Frame:
    """A frame to teach. `name` is by default the file's; `time` is when it was taken."""

    place: str
    image: Image = field(repr=False)
    name: str | None = None
    time: Time | None = None
    pose: tuple[float, ...] | None = None


class Content(NamedTuple):
    """An image's bytes and the fields that describe them, or else a vector."""

    data: bytes
    layout: Json
    vector: list[float] | None = None


def read_content(image: Image, channels: str | None) -> Content:
    if isinstance(image, (bytes, bytearray, memoryview)):
        return Content(bytes(image), {})
    if isinstance(image, (str, os.PathLike)):
        return Content(Path(image).read_bytes(), {})
    if isinstance(image, Pixels):
        return Content(image.data, {"encoding": image.encoding, "width": image.width,
                                    "height": image.height, "stride": image.stride})
    if isinstance(image, (list, tuple)):
        return Content(b"", {}, [float(number) for number in image])
    if hasattr(image, "dtype"):
        return read_array(cast(Array, image), channels)
    raise TypeError("an image is a path, a file's bytes, a NumPy array, Pixels or a list of "
                    f"numbers, not {type(image).__name__}")


def read_array(array: Array, channels: str | None) -> Content:
    shape, is_bytes = array.shape, array.dtype == "uint8"
    if len(shape) == 1:
        # A row of bytes is a file, as cv2.imencode() gives it.
        return read_content(array.tobytes() if is_bytes else array.tolist(), channels)
    if not is_bytes or not shape or shape[2:] not in ((), (1,), (3,), (4,)):
        raise ValueError(f"an array of {array.dtype} with shape {shape} is neither a picture "
                         "(uint8: height, width, and 1, 3 or 4 channels) nor a vector (one axis)")
    if shape[2:] in ((), (1,)):
        return read_content(Pixels(array.tobytes(), "mono8", shape[1], shape[0]), channels)
    # A guess would not fail: it would give worse answers without saying so.
    if not channels:
        raise ValueError("an array does not say in which order its colours are; give the Client "
                         'channels="bgr" for OpenCV, or channels="rgb" for Pillow and most others')
    return read_content(Pixels(array[..., :3].tobytes(), f"{channels}8", shape[1], shape[0]), None)


def time_field(time: Time | None) -> float | str | None:
    if isinstance(time, datetime):
        return time.timestamp()
    return time if time is None or isinstance(time, str) else float(time)


def pose_fields(pose: tuple[float, ...] | None) -> Json:
    return {} if pose is None else Pose(*map(float, pose))._asdict()


def frame_name(frame: Frame) -> str | None:
    if frame.name is None and isinstance(frame.image, (str, os.PathLike)):
        return os.fsencode(Path(frame.image).name).decode(errors="replace")
    return frame.name


def encode_json(value: Any) -> bytes:
    return json.dumps(value, allow_nan=False, separators=(",", ":")).encode()


def encode_frame(content: Content, **fields: Any) -> bytes:
    """A frame as a JSON object."""
    fields.update(content.layout, vector=content.vector)
    given = encode_json({name: value for name, value in fields.items() if value is not None})
    if content.vector is not None:
        return given
    # Base64 needs no escaping, and looking for what to escape would take longer than encoding.
    return b'%b%b"image":"%b"}' % (given[:-1], b"" if given == b"{}" else b",",
                                   base64.b64encode(content.data))


def encode_labelled(frame: Frame | tuple[str, Image], channels: str | None) -> bytes:
    if isinstance(frame, (str, os.PathLike)):
        raise TypeError(f"give a list of (place, image) pairs or of Frames; {frame!r} is neither")
    if not isinstance(frame, Frame):
        frame = Frame(*frame)
    return encode_frame(read_content(frame.image, channels), place=frame.place,
                        name=frame_name(frame), time=time_field(frame.time),
                        pose=pose_fields(frame.pose) or None)
