"""Asks where the newest frame was taken, from a thread of its own. Older ones are dropped."""

from __future__ import annotations

import enum
import logging
import threading
import time as clock
from typing import Any, Callable, NamedTuple

from topos import Environment, Refused, Unreachable

from .images import Picture
from .pace import Pace

STALE_SECONDS = 1.0  # a frame that has waited so long is not asked about

log = logging.getLogger(__name__)


class Status(enum.IntEnum):
    UNREACHABLE = 0
    RECOGNISED = 1
    UNKNOWN = 2
    REFUSED = 3


class Answer(NamedTuple):
    """The fields of Place.msg after its header."""

    status: Status
    place: str = ""
    confidence: float = 0
    frame_place: str = ""
    frame_confidence: float = 0
    version: int = 0
    detail: str = ""


class Question(NamedTuple):
    header: Any
    time: float
    read: Callable[[], Picture]
    arrival: float


class Asker:
    """It calls `publish` with a frame's header and its answer."""

    def __init__(self, environment: Environment, robot: str | None, rate: float,
                 publish: Callable[[Any, Answer], None]) -> None:
        self._environment, self._robot, self._publish = environment, robot, publish
        self._pace = Pace(rate)
        self._changed = threading.Condition()
        self._newest: Question | None = None
        self._stopping = False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def add_image(self, header: Any, time: float, read: Callable[[], Picture]) -> None:
        """Never waits for the server. `read` is called only if the frame is asked about."""
        with self._changed:
            if self._pace.takes(time):
                self._newest = Question(header, time, read, clock.monotonic())
                self._changed.notify()

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify()
        self._thread.join()

    def _next(self) -> Question | None:
        with self._changed:
            self._changed.wait_for(lambda: self._newest or self._stopping)
            question, self._newest = self._newest, None
            return None if self._stopping else question

    def _run(self) -> None:
        while question := self._next():
            if clock.monotonic() - question.arrival < STALE_SECONDS:
                answer = self._ask(question)
                if answer.detail:
                    log.warning("cannot tell the place: %s", answer.detail)
                self._publish(question.header, answer)

    def _ask(self, question: Question) -> Answer:
        try:
            alone = self._environment.predict(question.read(), robot=self._robot,
                                              time=question.time)
        except Unreachable as fault:
            return Answer(Status.UNREACHABLE, detail=str(fault))
        except (Refused, ValueError) as fault:
            return Answer(Status.REFUSED, detail=str(fault))
        place, confidence = alone.tracked or (alone.place, alone.confidence)
        return Answer(Status.RECOGNISED if place else Status.UNKNOWN, place or "", confidence,
                      alone.place or "", alone.confidence, alone.version)
