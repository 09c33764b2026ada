"""A store and an export of format 1, from the simulated building, keep their meaning."""

import json
import tarfile
from pathlib import Path

import pytest

from harness import Environment
from knowledge import assert_sound

FILES = Path(__file__).resolve().parent / "format-1"


def observe(environment, probes):
    return {"answers": environment.post("/predict", json={"frames": probes})["items"],
            "summary": environment.get(),
            **{name: environment.items(f"/{name}") for name in ("vectors", "batches", "versions")}}


def assert_holds(found, expected, where):
    """A later release may say more, but not otherwise."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_holds(found[key], value, f"{where}/{key}")
    elif isinstance(expected, list):
        assert len(found) == len(expected), where
        for index, pair in enumerate(zip(found, expected)):
            assert_holds(*pair, f"{where}/{index}")
    elif not where.endswith("/model_bytes"):
        assert found == (pytest.approx(expected) if type(expected) is float else expected), where


def assert_goes_on(building, probes):
    """Its gathered frame is learned, its history replayed, and its pinned version used."""
    assert [batch["frames"] for batch in building.post("/flush")["items"]] == [1]
    assert building.delete("/batches/2")["method"] == "replayed"
    assert building.post("/rollback", json={"version": 1})["support_vectors"] == 5
    assert building.teach([{**probes[0], "place": "attic"}])["state"] == "learned"
    assert_sound(building.daemon)


@pytest.fixture
def expected():
    return json.loads((FILES / "expected.json").read_text())


def test_a_store_of_format_1_answers_as_it_did(daemons, expected):
    daemon = daemons(start=False)
    with tarfile.open(FILES / "store.tar.gz") as tar:
        for member in tar:
            (daemon.data / member.name).parent.mkdir(parents=True, exist_ok=True)
            (daemon.data / member.name).write_bytes(tar.extractfile(member).read())
    daemon.start().get("/v1/environments", expect=401)
    daemon.token = expected["token"]
    for name, seen in expected["environments"].items():
        assert_holds(observe(Environment(daemon, name), expected["probes"]), seen, name)
    assert_goes_on(Environment(daemon, "building"), expected["probes"])


def test_an_export_of_format_1_answers_as_it_did(daemon, expected):
    building = Environment(daemon, "building")
    building.post("/import", (FILES / "building.topos").read_bytes())
    assert_holds(observe(building, expected["probes"]), expected["environments"]["building"], "")
    assert_goes_on(building, expected["probes"])
