"""Decides which frames are taught, and as what: by request, or else from poses and rooms."""

from __future__ import annotations

import logging
import threading
from collections import deque
from typing import Callable

from topos import Frame, Pose

from .images import Picture
from .pace import Pace
from .poses import Track
from .rooms import Rooms

WAITING_FRAMES = 50  # that are held in memory until the next pose comes

log = logging.getLogger(__name__)


class Labeller:
    """Thread-safe. It calls `teach` with each labelled frame."""

    def __init__(self, teach: Callable[[Frame], None], rate: float, rooms: Rooms | None) -> None:
        self._teach, self._pace, self._rooms = teach, Pace(rate), rooms
        self._lock = threading.Lock()
        self._track = Track()
        self._waiting: deque[tuple[float, Picture]] = deque(maxlen=WAITING_FRAMES)
        self._place, self._left = "", 0

    def request(self, place: str, frames: int = 0) -> None:
        """Labels so many frames as `place`, or with 0 all until the next request. "" stops."""
        with self._lock:
            self._place, self._left = place.strip(), frames

    def add_image(self, time: float, read: Callable[[], Picture]) -> None:
        """`read` is called only if the frame is wanted."""
        with self._lock:
            if not (self._place or self._rooms) or not self._pace.takes(time):
                return
            if self._place:
                self._teach(Frame(self._place, read(), time=time))
                self._left -= 1
                self._place = self._place if self._left else ""
                return
            if len(self._waiting) == WAITING_FRAMES:
                log.warning("no pose has come for the last %d frames, so they are not being taught",
                            WAITING_FRAMES)
            if self._waiting and time < self._waiting[-1][0]:
                self._waiting.clear()
            self._waiting.append((time, read()))
            self._label_waiting()

    def add_pose(self, time: float, pose: Pose) -> None:
        with self._lock:
            self._track.add(time, pose)
            self._label_waiting()

    def _label_waiting(self) -> None:
        while self._rooms and self._waiting and self._track.reaches(self._waiting[0][0]):
            time, picture = self._waiting.popleft()
            pose = self._track.pose(time)
            if pose and (place := self._rooms.place(pose.x, pose.y)):
                self._teach(Frame(place, picture, time=time, pose=pose))
