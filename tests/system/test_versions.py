"""Versions: what is kept, how they compare, and going back to one."""

import datetime

import pictures
from knowledge import answers, assert_sound, knowledge, lesson, store, swapped

DAY = 86400 * 10**6


def kept(environment):
    return [version["version"] for version in environment.items("/versions")]


def keep_busy(environment, count):
    """Makes `count` versions."""
    for _ in range(count):
        strictness = 0.9 - environment.get(check=False)["strictness"]
        environment.patch(json={"strictness": round(strictness, 1)}, check=False)


def let_days_pass(environment, days):
    environment.daemon.stop()
    with store(environment) as file:
        file.execute("UPDATE version SET time = time - ?1, until = until - ?1", [days * DAY])
    environment.daemon.start()


def test_rollback_restores_every_answer_and_can_itself_be_undone(taught):
    good = knowledge(taught)
    wrong = taught.teach(swapped())
    bad = knowledge(taught)
    assert bad["answers"] != good["answers"]

    back = taught.post("/rollback", json={"version": 1})
    assert (back["kind"], back["version"]) == ("rollback", 3)
    assert knowledge(taught) == good
    assert taught.get(f"/batches/{wrong['id']}")["state"] == "undone"

    taught.post("/rollback", json={"version": 2})
    assert knowledge(taught) == bad
    assert taught.get(f"/batches/{wrong['id']}")["state"] == "learned"
    assert_sound(taught.daemon)


def test_learning_goes_on_after_a_rollback_as_if_nothing_had_happened(taught):
    twin = taught.daemon.create("twin")
    twin.teach(pictures.frames())
    taught.teach(swapped())
    taught.post("/rollback", json={"version": 1})
    for environment in (taught, twin):
        environment.teach(lesson(4, places=5))
    assert knowledge(taught) == knowledge(twin)


def test_rollback_to_a_time_and_its_dry_run(taught):
    good, then = knowledge(taught), datetime.datetime.now(datetime.timezone.utc).isoformat()
    taught.teach(pictures.frames(["hall"]))
    forecast = taught.post("/rollback", json={"time": then, "dry_run": True})
    assert forecast["version"] == 1 and {"name": "hall", "vectors": 6} in forecast["places"]
    assert taught.get()["version"] == 2
    taught.post("/rollback", json={"time": then})
    assert knowledge(taught) == good
    taught.post("/rollback", json={"time": "2001-01-01T00:00:00Z"}, expect=404)
    taught.post("/rollback", json={"version": 99}, expect=404)
    assert len(taught.items("/batches")) == 3


def test_compare_counts_vectors_by_place(taught):
    taught.patch("/vectors/1", json={"place": "hall"})
    difference = taught.get("/versions/1/compare")
    before, after = taught.get("/batches/1"), taught.get("/batches/2")
    assert (difference["from"], difference["to"]) == (1, 2)
    assert difference["gained"] - difference["lost"] == \
        after["support_vectors"] - before["support_vectors"]
    places = {place["name"]: (place["gained"], place["lost"]) for place in difference["places"]}
    assert places["hall"] == (1, 0) and places["kitchen"][1] >= 1
    assert taught.get("/versions/2/compare", params={"to": 1})["lost"] == difference["gained"]


def test_a_change_of_learning_settings_is_a_version(taught):
    before = answers(taught)
    assert taught.patch(json={"C": 0.05, "thumbnails": True})["version"] == 2
    assert answers(taught) != before
    assert taught.patch(json={"C": 0.05, "hold_flagged": True})["version"] == 2
    taught.post("/rollback", json={"version": 1})
    assert answers(taught) == before
    assert (taught.get()["C"], taught.get()["hold_flagged"]) == ("auto", True)
    assert "cannot change" in taught.patch(json={"features": "sift"}, expect=409)["detail"]


def test_the_last_twenty_and_the_pinned_are_kept(taught):
    pinned = knowledge(taught)
    assert taught.patch("/versions/1", json={"pinned": True})["pinned"]
    taught.delete("/places/kitchen")
    keep_busy(taught, 22)
    assert kept(taught) == [1, *range(5, 25)]
    taught.post("/rollback", json={"version": 1})
    assert knowledge(taught) == pinned
    taught.patch("/versions/1", json={"pinned": False})
    keep_busy(taught, 1)
    assert kept(taught) == list(range(7, 27))
    assert_sound(taught.daemon)


def test_fridays_mistake_is_undone_on_monday_even_after_a_long_calm(taught):
    good = knowledge(taught)
    let_days_pass(taught, 90)
    taught.delete("/places/kitchen")
    let_days_pass(taught, 3)
    keep_busy(taught, 22)
    assert kept(taught)[:3] == [1, 2, 5]
    taught.post("/rollback", json={"version": 1})
    assert knowledge(taught) == good
    let_days_pass(taught, 31)
    keep_busy(taught, 1)
    assert len(kept(taught)) == 20


def test_the_version_before_a_flagged_batch_outlasts_a_busy_day(taught):
    good = knowledge(taught)
    assert taught.teach(swapped())["flagged"]
    keep_busy(taught, 22)
    taught.post("/rollback", json={"version": 1})
    assert knowledge(taught) == good
