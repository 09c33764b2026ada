"""Fixtures of the browser tests, which share one Chromium and one daemon."""

import itertools
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "system"))

import pictures  # noqa: E402
from browser import Browser  # noqa: E402
from harness import Daemon  # noqa: E402

NUMBERS = itertools.count()


@pytest.fixture(scope="session")
def chromium():
    with Browser() as running:
        yield running


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("daemon")) as running:
        yield running


@pytest.fixture
def own_server(tmp_path):
    """For a test that stops it, or gives it tokens. Name it before `browser`, to outlast that."""
    with Daemon(tmp_path / "daemon") as running:
        yield running


@pytest.fixture
def browser(chromium):
    """A blank page. The test fails if it leaves anything in the console."""
    yield chromium
    errors = chromium.errors()
    chromium.reset()
    chromium.errors()
    assert errors == []


@pytest.fixture
def lab(server):
    """An empty environment."""
    return server.create(f"lab{next(NUMBERS)}")


@pytest.fixture
def taught(lab):
    """Batch 1 is minnie's, of three places, with poses; batch 2 is dumbo's, of a fourth."""
    frames = [{**frame, "pose": {"x": index, "y": index % 4, "theta": 0.5}}
              for index, frame in enumerate(pictures.frames(views=range(8)))]
    lab.teach(frames, robot="minnie", sequence="morning")
    lab.teach(pictures.frames(["hall"], range(8)), robot="dumbo")
    return lab


@pytest.fixture
def visit(browser):
    """Opens a view of an environment."""
    return lambda environment, view="": browser.open(
        f"{environment.daemon.url}/#/{environment.name}/{view}")
