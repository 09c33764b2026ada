"""A store is harmed behind the daemon's back: each call still gets an answer, and others go on.

TOPOS_DAMAGE_ROUNDS=20 scripts/test tests/system/test_faults_damage.py tries more."""

import json
import os
import random

import pytest

import pictures
from harness import Environment
from knowledge import knowledge, lesson, restore_backup, store, store_path

ROUNDS = int(os.environ.get("TOPOS_DAMAGE_ROUNDS", 1))
CALLS = [("GET", path, {}) for path in ("", "/vectors", "/batches", "/versions", "/origins",
                                        "/vectors/1/thumbnail", "/versions/1/compare", "/export")]
CALLS += [("POST", "/predict?explain=true&robot=r", {"body": pictures.picture("office")}),
          ("POST", "/flush", {}), ("POST", "/batches", {"json": {"frames": lesson(7)[::3]}}),
          ("DELETE", "/batches/2", {}), ("POST", "/rollback", {"json": {"version": 1}}),
          ("DELETE", "/vectors/2?erase=true", {})]


def scramble(content, luck):
    """Changes some bytes. Free space is zeros, so it aims at what is not."""
    harmed = bytearray(content)
    used = [at for at in range(100, len(content)) if content[at]]
    for at in luck.sample(used, luck.choice([1, 4, 20])):
        size = min(luck.choice([1, 1, 8, 60]), len(content) - at)
        harmed[at:at + size] = luck.choice([luck.randbytes(size), bytes(size), b"\xff" * size])
    return harmed


@pytest.mark.parametrize("seed", range(ROUNDS))
@pytest.mark.parametrize("features", ["Lx(2,6)+Ly(2,6)", "sift(4,0.5)"])
def test_random_damage_never_ends_the_daemon(daemon, features, seed):
    lab = daemon.create(features=features, thumbnails=False, quiet_seconds=0)
    luck = random.Random(seed)
    for number in range(3):
        lab.teach(lesson(number), robot="r", sequence="s")
    lab.patch("/places/kitchen", json={"name": "galley"})
    lab.post("/places/hall/frames", pictures.picture("hall"))
    before = knowledge(lab)
    daemon.stop()
    copies = [Environment(daemon, f"copy{number}") for number in range(25)]
    for copy in copies:
        store_path(copy).write_bytes(scramble(store_path(lab).read_bytes(), luck))
    daemon.start()
    for copy in copies:
        for method, path, options in CALLS:
            reply = copy.request(method, path, check=False, **options)
            assert reply.status < 300 or reply.json["detail"]
    assert not daemon.get("/v1/check")["ok"]
    assert daemon.get("/v1/environments", check=False)["items"] and daemon.get("/metrics")
    assert knowledge(lab) == before


@pytest.mark.parametrize("harm", ["descriptor = substr(descriptor, 1, 9)", "place = NULL",
                                  "descriptor = CAST(x'ffffff7f' || descriptor AS BLOB)"])
def test_a_damaged_frame_is_named_and_never_used(taught, harm):
    number = taught.items("/vectors")[0]["id"]
    taught.daemon.stop()
    with store(taught) as file:
        file.execute("PRAGMA ignore_check_constraints = ON")
        file.execute(f"UPDATE frame SET {harm} WHERE id = ?", [number])
    taught.daemon.start()
    assert f"frame {number} is damaged" in taught.get(expect=500)["detail"]


def test_a_backup_keeps_the_others_when_one_store_is_damaged_while_serving(taught, daemons):
    daemon, before = taught.daemon, knowledge(taught)
    other = Environment(daemon, "other")
    other.post("/import", taught.get("/export"))
    daemon.restart()
    with open(store_path(other), "r+b") as file:
        file.seek(8192 * 3)
        file.write(b"\xff" * 8192 * 20)
    restored = restore_backup(daemon, daemons(start=False))
    assert knowledge(Environment(restored, "lab")) == before
    assert store_path(Environment(restored, "other")).exists()
    assert "copied as it is: the store other.db is damaged" in daemon.log


@pytest.mark.parametrize("replaced", [False, True])
def test_nothing_is_acknowledged_into_a_file_that_has_been_taken_away(taught, replaced):
    path = store_path(taught)
    content = path.read_bytes()
    path.unlink()
    if replaced:
        path.write_bytes(content)
    for call, body in (("/batches", json.dumps({"frames": lesson(4)})),
                       ("/places/hall/frames", pictures.picture("hall"))):
        assert "removed or replaced" in taught.post(call, body, expect=500)["detail"]
    assert taught.predict(pictures.picture("office"))["place"] == "office"
    taught.post("/import", taught.get("/export"), params={"replace": True})
    assert taught.teach(pictures.frames(["hall"]))["frames_taught"] == 24
