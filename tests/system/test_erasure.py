"""What is erased leaves no trace in the data folder."""

import pictures
from harness import wait_until
from knowledge import assert_sound, knowledge, lesson, store, vectors

PIECE = 48


def blobs(environment, where, columns="descriptor, thumbnail"):
    with store(environment) as file:
        return [blob for row in file.execute(f"SELECT {columns} FROM frame WHERE {where}")
                for blob in row if blob]


def marks(environment, where, columns="descriptor, thumbnail"):
    """Pieces of the frames' stored bytes that no other frame has."""
    others = b"".join(blobs(environment, f"NOT ({where})"))
    pieces = [blob[at:at + PIECE] for blob in blobs(environment, where, columns)
              for at in range(0, len(blob) - PIECE, 4 * PIECE)]
    found = [piece for piece in pieces if piece not in others and len(set(piece)) > 16]
    assert traces(environment.daemon, found), "the search must be able to find them"
    return found


def traces(daemon, pieces):
    folder = b"".join(path.read_bytes() for path in daemon.data.rglob("*") if path.is_file())
    return sum(piece in folder for piece in pieces)


def erase(environment, frame, **options):
    return environment.delete(f"/vectors/{frame}", params={"erase": True}, **options)


def test_an_erased_frame_is_gone_from_every_version_and_from_the_log(taught):
    taught.patch("/versions/1", json={"pinned": True})
    for number in range(2, 5):
        taught.teach(lesson(number, places=number + 2))
    pieces = marks(taught, "id = 3")
    assert erase(taught, 3)["kind"] == "erasure"
    assert not traces(taught.daemon, pieces)
    taught.get("/vectors/3/thumbnail", expect=404)

    assert "erased" in taught.post("/rollback", json={"version": 1})["detail"]
    assert "kitchen-2.jpg" not in [name for name, _, _ in vectors(taught)]
    export = taught.get("/export")
    assert not any(piece in export for piece in pieces)
    assert_sound(taught.daemon)


def test_a_replay_does_not_bring_an_erased_frame_back(daemon):
    lab, never = daemon.create("lab"), daemon.create("never")
    lab.teach(pictures.frames(["hall"]))
    lab.teach(lesson(0))
    erase(lab, 7)
    lab.delete("/batches/1")
    never.teach(lesson(0)[1:])
    assert knowledge(lab)["answers"] == knowledge(never)["answers"]


def test_a_picture_that_was_sent_again_is_erased_in_every_copy(daemon):
    lab = daemon.create("lab")
    lab.patch(json={"quiet_seconds": 0})
    lab.teach(lesson(0))
    pieces, name = marks(lab, "id = 3"), lab.get("/vectors/3")["name"]
    assert lab.teach(lesson(0))["state"] == "skipped"
    lab.post("/places/kitchen/frames", pictures.picture("kitchen", 2))
    assert erase(lab, 3)["detail"] == "erases frame 3 and 2 copies of it"
    assert not traces(daemon, pieces)
    assert lab.delete("/batches/1")["method"] == "replayed"
    assert name not in [vector["name"] for vector in lab.items("/vectors")]
    assert_sound(daemon)


def test_a_dry_run_finds_what_erasure_would_and_leaves_it(taught):
    taught.delete("/vectors/1")
    pieces = marks(taught, "id = 1")
    assert taught.delete("/vectors/1", params={"erase": True, "dry_run": True})["vectors"] == 0
    assert traces(taught.daemon, pieces)


def test_frames_that_are_no_vectors_are_erased_too(taught):
    taught.patch(json={"quiet_seconds": 0})
    gathered = taught.post("/places/hall/frames", pictures.picture("hall"))["id"]
    taught.delete("/vectors/1")
    for frame in (gathered, 1):
        pieces = marks(taught, f"id = {frame}")
        assert erase(taught, frame)["version"] == 2
        assert not traces(taught.daemon, pieces)
    assert taught.get()["pending_frames"] == 0
    erase(taught, 999, expect=404)


def test_an_erasure_that_was_cut_short_is_finished_at_the_next_start(taught):
    pieces = marks(taught, "id = 3", "thumbnail")
    taught.daemon.stop()
    with store(taught) as file:
        file.executescript("PRAGMA secure_delete = OFF; UPDATE environment SET unscrubbed = 1;"
                           "UPDATE frame SET thumbnail = NULL WHERE id = 3")
    assert traces(taught.daemon, pieces)
    taught.daemon.start()
    wait_until(lambda: not traces(taught.daemon, pieces), "the scrub")


def test_a_deleted_or_replaced_environment_leaves_nothing(taught):
    daemon, empty = taught.daemon, taught.daemon.create("empty").get("/export")
    pieces = marks(taught, "id < 4")
    taught.post("/import", empty, params={"replace": True})
    assert not traces(daemon, pieces)
    taught.teach(pictures.frames())
    assert traces(daemon, pieces)
    taught.delete(expect=204)
    assert not traces(daemon, pieces) and not list(daemon.data.rglob("lab*"))
    taught.get(expect=404)


def test_switching_thumbnails_off_erases_them_and_keeps_no_more(taught):
    before, pieces = knowledge(taught), marks(taught, "id < 4", "thumbnail")
    taught.patch(json={"thumbnails": False})
    assert not traces(taught.daemon, pieces) and knowledge(taught) == before
    taught.teach(pictures.frames(["hall"]))
    assert not blobs(taught, "true", "thumbnail")
    assert not any(vector["thumbnail"] for vector in taught.items("/vectors"))
