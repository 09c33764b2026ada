"""Frames that wait on disk to be taught.

A frame gets its idempotency key as it is written, and is removed once the server has it. So
whichever side stops, and whenever, it is taught exactly once.
"""

from __future__ import annotations

import json
import sqlite3
import threading
import uuid
from pathlib import Path
from typing import NamedTuple

from topos import Frame, Pixels

ROW_BYTES = 4096  # counted for each frame beside its picture

SCHEMA = """
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA auto_vacuum = FULL;
    PRAGMA journal_mode = TRUNCATE;
    BEGIN EXCLUSIVE;
    CREATE TABLE IF NOT EXISTS frame (id INTEGER PRIMARY KEY, key TEXT NOT NULL,
                                      description TEXT NOT NULL, picture BLOB NOT NULL);
    COMMIT;
"""


class SpoolError(Exception):
    """It is full, it is in use, or the disk has failed."""


class Spooled(NamedTuple):
    id: int
    key: str
    frame: Frame


class Spool:
    """A thread-safe queue of at most `limit` bytes, for one process at a time."""

    def __init__(self, path: Path, limit: int) -> None:
        self._path, self._limit = path, limit
        self._lock = threading.RLock()
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)
        try:
            self._store = sqlite3.connect(path, 0, isolation_level=None, check_same_thread=False)
            self._store.executescript(SCHEMA)
        except sqlite3.Error as fault:
            raise SpoolError(f"cannot open the spool {path}: {fault}; each node needs its own")
        self._waiting = dict(self._run("SELECT id, length(picture) + ? FROM frame ORDER BY id",
                                       ROW_BYTES).fetchall())
        self._aside: dict[int, int] = {}  # like _waiting, the sizes by id
        self._used = sum(self._waiting.values())

    def __len__(self) -> int:
        with self._lock:
            return len(self._waiting)

    def close(self) -> None:
        with self._lock:
            self._store.close()

    def add(self, frame: Frame) -> None:
        """The frame is on disk when this returns. A full spool keeps what it has."""
        picture, layout = frame.image, None
        if isinstance(picture, Pixels):
            layout = [picture.encoding, picture.width, picture.height, picture.stride]
            picture = picture.data
        assert isinstance(picture, bytes)
        description = json.dumps([frame.place, frame.time, frame.pose, layout])
        size = len(picture) + ROW_BYTES
        with self._lock:
            while self._aside and self._used + size > self._limit:
                self.remove(next(iter(self._aside)))
            if self._used + size > self._limit:
                raise SpoolError(f"the spool {self._path} is full")
            row = self._run("INSERT INTO frame VALUES (NULL, ?, ?, ?)", uuid.uuid4().hex,
                            description, picture).lastrowid
            self._waiting[row] = size
            self._used += size

    def oldest(self) -> Spooled | None:
        with self._lock:
            if not self._waiting:
                return None
            row, key, description, data = self._run("SELECT * FROM frame WHERE id = ?",
                                                    next(iter(self._waiting))).fetchone()
        place, time, pose, layout = json.loads(description)
        picture = Pixels(data, *layout) if layout else data
        return Spooled(row, key, Frame(place, picture, time=time, pose=pose and tuple(pose)))

    def remove(self, row: int) -> None:
        with self._lock:
            self._run("DELETE FROM frame WHERE id = ?", row)
            self._used -= self._waiting.pop(row, 0) + self._aside.pop(row, 0)

    def set_aside(self, row: int) -> None:
        """Passes over a frame until the spool is next opened, or until its room is needed."""
        with self._lock:
            self._aside[row] = self._waiting.pop(row)

    def _run(self, statement: str, *values: object) -> sqlite3.Cursor:
        try:
            return self._store.execute(statement, values)
        except sqlite3.Error as fault:
            raise SpoolError(f"the spool {self._path} failed: {fault}") from None
