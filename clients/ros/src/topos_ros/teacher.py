"""Teaches frames through the spool, in order, from a thread of its own."""

from __future__ import annotations

import logging
import threading

from topos import Environment, Error, Frame, Refused

from .spool import Spool, Spooled, SpoolError

PAUSE = 1.0  # seconds between attempts
STOP_SECONDS = 5.0  # for a frame in flight, which is otherwise sent again at the next start
FRAME_AT_FAULT = (400, 413, 415, 422)

log = logging.getLogger(__name__)


class Teacher:
    def __init__(self, environment: Environment, robot: str | None, spool: Spool) -> None:
        self._environment, self._robot, self._spool = environment, robot, spool
        self._added, self._stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def teach(self, frame: Frame) -> None:
        try:
            self._spool.add(frame)
        except SpoolError as fault:
            log.error("frames are not being taught: %s", fault)
        self._added.set()

    def stop(self) -> None:
        """What has not been sent stays in the spool."""
        self._stopping.set()
        self._added.set()
        self._thread.join(STOP_SECONDS)

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                if spooled := self._spool.oldest():
                    self._send(spooled)
                else:
                    self._added.wait()
                    self._added.clear()
            except (Error, SpoolError) as fault:
                log.warning("frames to teach are waiting on disk: %s", fault)
                self._stopping.wait(PAUSE)

    def _send(self, spooled: Spooled) -> None:
        try:
            self._environment.teach_frame(spooled.frame, robot=self._robot, key=spooled.key)
        except Refused as refusal:
            # A wrong token or a missing environment can be put right while the frames wait.
            if refusal.status not in FRAME_AT_FAULT:
                raise
            log.error("a frame of %s was refused: %s", spooled.frame.place, refusal)
            self._spool.set_aside(spooled.id)
        else:
            self._spool.remove(spooled.id)
