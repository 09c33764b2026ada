"""Ways to ask whether two environments, or one at two times, know the same."""

from __future__ import annotations

import contextlib
import io
import sqlite3
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pictures
from harness import Daemon, Environment, wait_until

PROBES = [pictures.frame(place, view) for place in pictures.PLACES for view in (900, 901)]


def drain(environment: Environment) -> None:
    wait_until(lambda: not environment.get(check=False)["queued"], "the queue to empty")


def answers(environment: Environment) -> list[Any]:
    """Its answers, number for number, for views that no test teaches."""
    frames = [{"image": probe["image"]} for probe in PROBES]
    items = environment.post("/predict", json={"frames": frames}, check=False)["items"]
    return [{**item, "version": None} for item in items]


def vectors(environment: Environment) -> list[tuple[str, str, float]]:
    """Its vectors by name, since ids differ with the history."""
    items = environment.get("/vectors", params={"limit": 10000}, check=False)["items"]
    return [(vector["name"], vector["place"], vector["weight"]) for vector in items]


def knowledge(environment: Environment) -> dict[str, Any]:
    summary = environment.get(check=False)
    return {"answers": answers(environment), "vectors": vectors(environment),
            **{key: summary[key] for key in ("places", "frames_taught", "fitted_gamma", "cues")}}


def lesson(number: int, places: int = 3, **fields: Any) -> list[dict[str, Any]]:
    """The frames of batch `number` of a course: three new views of each place."""
    return pictures.frames(pictures.PLACES[:places], range(3 * number, 3 * number + 3), **fields)


def swapped(views: range = range(100, 110)) -> list[dict[str, Any]]:
    """A batch in which the kitchen and the office have each other's names."""
    return [pictures.frame(place, view, label) for view in views
            for place, label in (("kitchen", "office"), ("office", "kitchen"))]


def store_path(environment: Environment) -> Path:
    return environment.daemon.data / "environments" / f"{environment.name}.db"


@contextlib.contextmanager
def store(environment: Environment) -> Iterator[sqlite3.Connection]:
    """Its SQLite file. Write to it only while the daemon is stopped."""
    with contextlib.closing(sqlite3.connect(store_path(environment))) as connection, connection:
        yield connection


def restore_backup(source: Daemon, target: Daemon) -> Daemon:
    """Starts `target` on a backup of `source`."""
    with tarfile.open(fileobj=io.BytesIO(source.get("/v1/backup"))) as tar:
        tar.extractall(target.data)
    return target.start()


def assert_sound(daemon: Daemon) -> None:
    report = daemon.get("/v1/check")
    assert report["ok"], report
