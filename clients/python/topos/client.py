"""The calls of the API."""

from __future__ import annotations

import os
import time as clock
import uuid
from typing import Any, Callable, Iterable, Iterator, Literal

from .errors import Error, Refused
from .frames import (Content, Frame, Image, Time, encode_frame, encode_json, encode_labelled,
                     frame_name, pose_fields, read_content, time_field)
from .results import Batch, Json, Prediction
from .transport import Request, Transport, quote

DEFAULT_URL = "http://127.0.0.1:7450"
JSON_TYPE = {"Content-Type": "application/json"}

# The most that goes in one request, well inside the server's default limits.
PART_BYTES = 30 << 20
PART_LESSONS = 10000
PART_QUESTIONS = 1000


class Client:
    """A server. Threads may share one Client.

    `url`, `token` and `cacert` (a certificate to trust) default to $TOPOS_URL, $TOPOS_TOKEN and
    $TOPOS_CACERT. `channels` is the order of the colours in arrays. A server that is silent for
    `timeout` seconds, absent or busy is tried again for `patience` seconds, where that is safe.
    """

    def __init__(self, url: str | None = None, *, token: str | None = None,
                 cacert: str | os.PathLike[str] | None = None,
                 channels: Literal["rgb", "bgr"] | None = None, timeout: float = 30,
                 patience: float = 30) -> None:
        if channels not in (None, "rgb", "bgr"):
            raise ValueError(f'channels must be "rgb" or "bgr", not {channels!r}')
        self.channels = channels
        self.transport = Transport(url or os.environ.get("TOPOS_URL") or DEFAULT_URL,
                                   os.environ.get("TOPOS_TOKEN") if token is None else token,
                                   cacert or os.environ.get("TOPOS_CACERT") or None,
                                   timeout, patience)

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the idle connections."""
        self.transport.close()

    def environment(self, name: str) -> Environment:
        """One that exists. This does not call the server."""
        return Environment(self, name)

    def create(self, name: str, **settings: Any) -> Environment:
        """Creates an environment, unless it exists with these settings."""
        environment = self.environment(name)
        environment.request("PUT", json=settings)
        return environment

    def request(self, method: str, path: str, json: Any = None, **params: Any) -> Any:
        """Any call of the API. Gives its JSON, or its bytes if it is not JSON.

        Only GET and PUT are repeated when a reply is lost."""
        method = method.upper()
        body, headers = (b"", {}) if json is None else (encode_json(json), JSON_TYPE)
        return self.transport.call(Request(method, path, params, body, headers,
                                           method in ("GET", "PUT"), method != "GET"))

    def items(self, path: str, **filters: Any) -> Iterator[Json]:
        """Every item of a list, fetched a page at a time."""
        filters = {"limit": 1000, **filters}
        while True:
            page = self.request("GET", path, **filters)
            yield from page["items"]
            if page["next"] is None:
                return
            filters["after"] = page["next"]


class Environment:
    """One building's model. Its calls raise Refused or Unreachable."""

    def __init__(self, client: Client, name: str) -> None:
        self.client, self.name = client, name
        self._path = f"/v1/environments/{quote(name)}"
        self._call = client.transport.call

    def request(self, method: str, path: str = "", json: Any = None, **params: Any) -> Any:
        """As Client.request(), with a path below this environment's, such as "/rollback"."""
        return self.client.request(method, self._path + path, json, **params)

    def items(self, path: str, **filters: Any) -> Iterator[Json]:
        """As Client.items(), with a path such as "/vectors"."""
        return self.client.items(self._path + path, **filters)

    def show(self) -> Json:
        """Its settings and statistics."""
        shown: Json = self.request("GET")
        return shown

    def predict(self, image: Image, *, robot: str | None = None, time: Time | None = None,
                explain: bool = False) -> Prediction:
        """Where a frame was taken. `robot` adds tracking."""
        params = {"robot": robot, "time": time_field(time), "explain": explain or None}
        return Prediction.parse(self._post_frame("/predict", self._read(image), params))

    def predict_many(self, images: Iterable[Image]) -> list[Prediction]:
        """The same for any number of frames, in few requests."""
        def ask(body: bytes, _first: int) -> list[Json]:
            request = Request("POST", f"{self._path}/predict", {}, body, JSON_TYPE)
            return list(self._call(request)["items"])

        encoded = (encode_frame(self._read(image)) for image in images)
        return [Prediction.parse(item)
                for items in send_in_parts(encoded, PART_QUESTIONS, ask) for item in items]

    def teach(self, frames: Iterable[Frame | tuple[str, Image]], *, robot: str | None = None,
              sequence: str | None = None, replace: str | None = None, wait: bool = True,
              key: str | None = None) -> list[Batch]:
        """Teaches frames, or (place, image) pairs, as one batch or as many as their size needs.

        `replace` forgets that place's old look. Without `wait` it returns once they are safely
        queued. A second call with the same `key` and frames teaches only what the first did not.
        """
        stem = key or uuid.uuid4().hex

        def send(body: bytes, first: int) -> Batch:
            params = {"robot": robot, "sequence": sequence, "replace": None if first else replace}
            headers = {**JSON_TYPE, "Idempotency-Key": f"{stem}/{first}",
                       "Prefer": None if wait else "respond-async"}
            batch = Batch.parse(self._call(
                Request("POST", f"{self._path}/batches", params, body, headers, learns=True)))
            return self.wait(batch) if wait else batch

        encoded = (encode_labelled(frame, self.client.channels) for frame in frames)
        batches: list[Batch] = []
        try:
            for batch in send_in_parts(encoded, PART_LESSONS, send):
                batches.append(batch)
        except Error as error:
            error.batches = batches
            raise
        if not batches:
            raise ValueError("there are no frames to teach")
        return batches

    def teach_frame(self, frame: Frame, *, robot: str | None = None, sequence: str | None = None,
                    key: str | None = None) -> int | None:
        """Adds to the robot's next batch. Gives the frame's id, or None if it is blank."""
        params = {"robot": robot, "sequence": sequence, "name": frame_name(frame),
                  "time": time_field(frame.time), **pose_fields(frame.pose)}
        kept = self._post_frame(f"/places/{quote(frame.place)}/frames", self._read(frame.image),
                                params, key or uuid.uuid4().hex)
        return None if kept["blank"] else int(kept["id"])

    def flush(self, robot: str | None = None) -> list[Batch]:
        """Learns now what teach_frame() has gathered, from one robot or from all."""
        page = self._call(Request("POST", f"{self._path}/flush", {"robot": robot}, learns=True))
        return [self.wait(Batch.parse(item)) for item in page["items"]]

    def wait(self, batch: Batch) -> Batch:
        """Gives the batch once it has left the queue."""
        while batch.state == "queued":
            clock.sleep(0.1)
            batch = Batch.parse(self.request("GET", f"/batches/{batch.id}"))
        if batch.state == "failed":
            raise Refused(500, f"batch {batch.id} failed: {batch.json['detail']}")
        return batch

    def _read(self, image: Image) -> Content:
        return read_content(image, self.client.channels)

    def _post_frame(self, path: str, content: Content, params: Json, key: str | None = None) -> Any:
        body = content.data if content.vector is None else encode_frame(content)
        return self._call(Request("POST", self._path + path, {**params, **content.layout}, body,
                                  {"Idempotency-Key": key}))


def send_in_parts(frames: Iterable[bytes], most: int,
                  send: Callable[[bytes, int], Any]) -> Iterator[Any]:
    """Calls `send` with each part's body and the index of its first frame. Holds one at a time."""
    part: list[bytes] = []
    first = size = 0
    for frame in frames:
        if part and (len(part) == most or size + len(frame) > PART_BYTES):
            yield from send_or_halve(part, first, send)
            part, first, size = [], first + len(part), 0
        part.append(frame)
        size += len(frame)
    if part:
        yield from send_or_halve(part, first, send)


def send_or_halve(part: list[bytes], first: int,
                  send: Callable[[bytes, int], Any]) -> Iterator[Any]:
    """A server's limits may be lower than the defaults."""
    try:
        yield send(b'{"frames":[%b]}' % b",".join(part), first)
        return
    except Refused as refusal:
        if refusal.status != 413 or len(part) == 1:
            where = f"counting from frame {first}, " if first else ""
            raise Refused(refusal.status, where + refusal.detail) from None
    half = len(part) // 2
    yield from send_or_halve(part[:half], first, send)
    yield from send_or_halve(part[half:], first + half, send)
