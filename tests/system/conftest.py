"""Fixtures of the system tests. Programs are found in $TOPOS_BUILD, by default build/."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

import pictures
from cli import Toposctl, write_folder
from harness import Daemon, Environment

NUMBERS = itertools.count()


@pytest.fixture
def daemons(tmp_path: Path) -> Iterator[Callable[..., Daemon]]:
    """Makes daemons, from Daemon's arguments after the folder, and stops them after the test."""
    with contextlib.ExitStack() as stack:
        def make(*arguments: Any, start: bool = True, **options: Any) -> Daemon:
            made = Daemon(tmp_path / f"daemon{next(NUMBERS)}", *arguments, **options)
            stack.callback(made.stop)
            return made.start() if start else made
        yield make


@pytest.fixture
def daemon(daemons: Callable[..., Daemon]) -> Daemon:
    """A running daemon of the test's own, with nothing in it."""
    return daemons()


@pytest.fixture
def lab(daemon: Daemon) -> Environment:
    """An empty environment with default settings."""
    return daemon.create("lab")


@pytest.fixture
def taught(lab: Environment) -> Environment:
    """The same, after one batch: views 0 to 5 of the kitchen, the corridor and the office."""
    lab.teach(pictures.frames())
    return lab


@pytest.fixture
def ctl(daemon: Daemon) -> Toposctl:
    """toposctl, pointed at `daemon`."""
    return Toposctl(daemon.url)


@pytest.fixture
def site(tmp_path: Path) -> Path:
    """A folder of pictures for each of three places."""
    return write_folder(tmp_path / "site")


@pytest.fixture(scope="module")
def shared_daemon(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Daemon]:
    """One daemon for a whole file, for tests that do not disturb each other."""
    with Daemon(tmp_path_factory.mktemp("daemon")) as running:
        yield running


@pytest.fixture(scope="module")
def shared_taught(shared_daemon: Daemon) -> Environment:
    """Like `taught`, but one for a whole file."""
    environment = shared_daemon.create("shared")
    environment.teach(pictures.frames())
    return environment
