"""Camera frames, from the fields that ROS 1 and ROS 2 messages share."""

from __future__ import annotations

from typing import Any, NamedTuple, Union

from topos import Pixels

Picture = Union[bytes, Pixels]


class Layout(NamedTuple):
    encoding: str  # the server's
    group: int = 1  # of so many bytes in a row,
    keep: tuple[int, ...] = ()  # these are sent, in this order; none means all


LAYOUTS = {
    "mono8": Layout("mono8"),
    "8UC1": Layout("mono8"),
    "mono16": Layout("mono8", 2, (1,)),
    "rgb8": Layout("rgb8"),
    "bgr8": Layout("bgr8"),
    "8UC3": Layout("bgr8"),
    "rgba8": Layout("rgb8", 4, (0, 1, 2)),
    "bgra8": Layout("bgr8", 4, (0, 1, 2)),
    "yuyv": Layout("yuyv"),
    "yuv422_yuy2": Layout("yuyv"),
    "uyvy": Layout("yuyv", 2, (1, 0)),
    "yuv422": Layout("yuyv", 2, (1, 0)),
}


def read_compressed(message: Any) -> Picture:
    return bytes(message.data)


def read_raw(message: Any) -> Picture:
    """Raises ValueError for what cannot be sent."""
    if message.encoding not in LAYOUTS:
        raise ValueError(f'images in "{message.encoding}" are not read; use a topic in one of '
                         f"{', '.join(LAYOUTS)}, such as image_proc publishes")
    encoding, group, keep = LAYOUTS[message.encoding]
    data, width, height, step = bytes(message.data), message.width, message.height, message.step
    if not keep:
        return Pixels(data, encoding, width, height, step or None)
    if message.encoding == "mono16" and message.is_bigendian:
        keep = (0,)
    row = width * group
    if step > row:
        data = b"".join(data[y * step:y * step + row] for y in range(height))
    if len(data) != row * height:
        raise ValueError(f"the data does not fit an image of {width}x{height} {message.encoding}")
    kept = bytearray(width * height * len(keep))
    for to, source in enumerate(keep):
        kept[to::len(keep)] = data[source::group]
    return Pixels(bytes(kept), encoding, width, height)
