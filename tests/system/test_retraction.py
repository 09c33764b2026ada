"""Retracting a batch gives the model that never saw it."""

import pytest

import pictures
from knowledge import assert_sound, knowledge, lesson, swapped, vectors

EPOCH = "1970-01-01T00:00:00Z"


def taught_only(daemon, name, batches, **settings):
    environment = daemon.create(name, **settings)
    for frames in batches:
        environment.teach(frames)
    return environment


@pytest.mark.parametrize("method",
                         ["memory-controlled", "fixed-partition", "error-driven", "batch"])
def test_a_batch_from_the_middle_is_retracted_by_replay(daemon, method):
    course = [lesson(0), lesson(1), swapped(), lesson(2, places=5), lesson(3, places=5)]
    lab = taught_only(daemon, "lab", course, method=method)
    never = taught_only(daemon, "never", course[:2] + course[3:], method=method)
    assert knowledge(lab) != knowledge(never)

    forecast = lab.delete("/batches/3", params={"dry_run": True})
    reply = lab.delete("/batches/3")
    for told in (forecast, reply):
        assert (told["method"], told["retracted"]) == ("replayed", [3])
    assert knowledge(lab) == knowledge(never)
    assert lab.get("/batches/3")["state"] == "retracted"
    assert_sound(daemon)


def test_a_skipped_batch_is_learned_once_what_it_repeated_is_retracted(daemon):
    lab = taught_only(daemon, "lab", [lesson(0), pictures.frames(["hall"])])
    assert lab.teach(pictures.frames(["hall"]))["state"] == "skipped"
    lab.delete("/batches/2")
    never = taught_only(daemon, "never", [lesson(0), pictures.frames(["hall"])])
    assert knowledge(lab) == knowledge(never)


def test_retraction_stays_right_after_retractions_and_rollbacks(daemon):
    course = [lesson(number, places=number + 2) for number in range(5)]
    lab = taught_only(daemon, "lab", course[:4])
    lab.delete("/batches/2")
    version = lab.get()["version"]
    lab.teach(swapped())
    lab.post("/rollback", json={"version": version})
    lab.teach(course[4])
    assert lab.delete("/batches/3")["method"] == "replayed"
    assert knowledge(lab) == knowledge(taught_only(daemon, "never", [course[0], *course[3:]]))

    lab.post("/rollback", json={"version": 4})
    assert knowledge(lab) == knowledge(taught_only(daemon, "all", course[:4]))
    assert lab.get("/batches/2")["state"] == "learned"


def test_later_corrections_are_replayed_and_can_be_retracted(daemon):
    lab, never = taught_only(daemon, "lab", [lesson(0), swapped()]), daemon.create("never")
    never.teach(lesson(0))
    for environment in (lab, never):
        environment.teach(lesson(1, places=4), robot="lost")
        environment.post("/corrections", json={"match": {"robot": "lost"}, "place": "hall"})
    before_renaming = knowledge(never)
    renaming = lab.patch("/places/kitchen", json={"name": "galley"})
    never.patch("/places/kitchen", json={"name": "galley"})
    lab.delete("/batches/2")
    assert knowledge(lab) == knowledge(never)
    lab.delete(f"/batches/{renaming['id']}")
    assert knowledge(lab) == before_renaming


def test_all_that_a_robot_taught_since_a_time_goes_with_its_gathered_frames(daemon):
    lab = daemon.create("lab", quiet_seconds=0)
    lab.teach(lesson(0), robot="lost")
    since = lab.teach(swapped(), robot="lost")["time"]
    lab.teach(lesson(1, places=4), robot="sane")
    lab.post("/places/office/frames", pictures.picture("hall"), params={"robot": "lost"})
    reply = lab.post("/retractions", json={"robot": "lost", "since": since})
    assert (reply["method"], reply["retracted"]) == ("replayed", [2, 4])

    never = daemon.create("never")
    never.teach(lesson(0), robot="lost")
    never.teach(lesson(1, places=4), robot="sane")
    assert knowledge(lab) == knowledge(never) and lab.get()["pending_frames"] == 0
    lab.post("/retractions", json={"robot": "nobody", "since": EPOCH}, expect=404)


def test_an_older_batch_has_its_vectors_dropped_and_later_replays_keep_them_out(daemons):
    daemon = daemons({"replay_mb": 0})
    lab = taught_only(daemon, "lab", [lesson(0), pictures.frames(["hall"]), lesson(1)])
    daemon.config = {}
    daemon.restart()
    lab.teach(pictures.frames(["store"]))
    reply = lab.delete("/batches/2")
    assert (reply["method"], reply["frames_taught"]) == ("dropped", 24)
    assert "hall" not in {place for _, place, _ in vectors(lab)}

    assert lab.delete("/batches/4")["method"] == "replayed"
    assert {place for _, place, _ in vectors(lab)} == set(pictures.PLACES[:3])
    assert [batch["state"] for batch in lab.items("/batches")][1:4:2] == ["retracted"] * 2
    assert_sound(daemon)


def test_what_is_not_in_effect_cannot_be_retracted(taught):
    retraction = taught.delete("/batches/1")
    assert taught.get()["places"] == []
    assert "retracted" in taught.delete("/batches/1", expect=409)["detail"]
    assert "roll back" in taught.delete(f"/batches/{retraction['id']}", expect=409)["detail"]
    taught.delete("/batches/99", expect=404)
    assert len(taught.items("/batches")) == 2
