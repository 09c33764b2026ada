"""Export, import and backup."""

import hashlib
import io
import random
import tarfile

import pytest

import pictures
from harness import Environment
from knowledge import assert_sound, knowledge, lesson, store, swapped

KEY = {"Idempotency-Key": "first"}


@pytest.fixture
def source(daemon):
    """An environment with a history, a key, a held batch and a gathered frame."""
    lab = daemon.create("lab", hold_flagged=True, quiet_seconds=0, max_vectors=40)
    lab.post("/batches", json={"frames": pictures.frames()}, headers=KEY)
    lab.teach(lesson(3, places=5), robot="minnie")
    lab.teach(swapped())
    lab.delete("/places/lab")
    lab.post("/places/store/frames", pictures.picture("store"), params={"robot": "dumbo"})
    return lab


def files(daemon):
    return sorted(path.name for path in daemon.data.rglob("*"))


def sealed(body):
    return body + hashlib.blake2b(body, digest_size=32).digest()


@pytest.mark.parametrize("history", [True, False])
def test_an_import_answers_and_goes_on_learning_alike(source, daemons, history):
    source.patch(json={"frozen": True})
    copy = Environment(daemons(), "copy")
    export = source.get("/export", params={"history": history})
    assert copy.post("/import", export, expect=201)["frozen"] is False
    source.patch(json={"frozen": False})
    assert knowledge(copy) == knowledge(source)
    assert copy.items("/batches") == source.items("/batches")
    assert copy.items("/versions") == source.items("/versions")[0 if history else -1:]
    assert copy.get("/vectors/1/thumbnail") == source.get("/vectors/1/thumbnail")

    for environment in (source, copy):
        assert environment.post("/batches", json={"frames": pictures.frames()},
                                headers=KEY)["id"] == 1
        assert environment.post("/flush")["items"][0]["robot"] == "dumbo"
        environment.teach(lesson(4, places=6, time=0))
        environment.post("/batches/3/approve")
    assert knowledge(copy) == knowledge(source)
    assert copy.items("/vectors") == source.items("/vectors")
    assert copy.delete("/batches/2")["method"] == ("replayed" if history else "dropped")
    assert_sound(copy.daemon)


def test_a_cut_or_altered_file_is_refused_and_leaves_nothing_behind(source):
    export, before, chance = source.get("/export"), files(source.daemon), random.Random(1)
    spoiled = [export[:size] for size in (3, 12, 40, len(export) // 2, len(export) - 1)]
    for at in [0, 8, len(export) - 1] + chance.sample(range(len(export)), 8):
        spoiled.append(export[:at] + bytes([export[at] ^ 4]) + export[at + 1:])
    known = knowledge(source)
    for file in [*spoiled, export + b"\0", pictures.picture("hall")]:
        for target in (Environment(source.daemon, "new"), source):
            reply = target.request("POST", "/import", file, params={"replace": True})
            assert reply.status in (400, 415) and "export" in reply.json["detail"]
    assert files(source.daemon) == before and knowledge(source) == known


def test_an_export_from_a_newer_release_says_so(taught):
    export = taught.get("/export")
    refusal = Environment(taught.daemon, "new").post(
        "/import", sealed(export[:8] + b"\2\0\0\0" + export[12:-32]), expect=415)
    assert "newer release" in refusal["detail"]


def test_an_export_that_went_through_curl_d_is_not_taken_for_a_newer_one(taught):
    mangled = taught.get("/export").translate(None, b"\0\r\n")
    refusal = Environment(taught.daemon, "new").post("/import", mangled, expect=400)
    assert "--data-binary" in refusal["detail"]


def test_a_damaged_file_with_a_good_checksum_is_refused_or_sound(daemon):
    lab, chance = daemon.create("lab", features="vector"), random.Random(2)
    frames = [{"place": f"p{i % 3}", "vector": [1, i % 3, i / 9]} for i in range(9)]
    lab.teach(frames[:6], robot="r")
    lab.teach(frames[6:])
    lab.delete("/batches/1")
    body, copy, refused = lab.get("/export")[:-32], Environment(daemon, "copy"), 0
    for _ in range(60):
        at = chance.randrange(12, len(body))
        file = sealed(body[:at] + bytes([chance.randrange(256)]) + body[at + 1:])
        reply = copy.request("POST", "/import", file, params={"replace": True}, check=False)
        assert reply.status < 500, reply.body
        refused += reply.status >= 400
        if reply.status < 400:
            copy.request("POST", "/predict", json={"vector": [1, 1, 1]}, check=False)
            copy.request("POST", "/batches", json={"frames": frames}, check=False)
            copy.request("DELETE", "/batches/2", check=False)
    assert refused > 10
    assert_sound(daemon)


def test_a_file_that_gives_frames_to_a_correction_is_refused(source):
    source.daemon.stop()
    with store(source) as rows:
        rows.execute("UPDATE batch SET bytes = 0, frames = 0 WHERE kind = 'correction'")
    copy = Environment(source.daemon.start(), "copy")
    problem = copy.post("/import", source.get("/export"), expect=400)
    assert "teaches nothing has frames" in problem["detail"]


def test_import_replaces_only_when_asked_and_then_in_one_step(taught):
    export, before = taught.get("/export"), knowledge(taught)
    taught.teach(pictures.frames(["hall"]))
    taught.post("/import", export, expect=409)
    assert taught.get()["version"] == 2
    assert taught.post("/import", export, params={"replace": True})["version"] == 1
    taught.daemon.kill()
    taught.daemon.start()
    assert knowledge(taught) == before


def test_a_backup_taken_while_serving_restores_environments_and_tokens(source, daemons):
    source.daemon.create("Second").teach(lesson(0))
    token = source.daemon.create_admin_token()
    restored = daemons(start=False)
    with tarfile.open(fileobj=io.BytesIO(source.daemon.get("/v1/backup"))) as backup:
        backup.extractall(restored.data)
    assert restored.run("--check-store").returncode == 0
    restored.start().get("/v1/environments", expect=401)
    restored.token = token
    for name in ("lab", "Second"):
        copy, original = Environment(restored, name), Environment(source.daemon, name)
        assert knowledge(copy) == knowledge(original) and copy.get() == original.get()
