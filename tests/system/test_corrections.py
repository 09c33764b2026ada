"""Relabelling, deleting and replacing; flagged and held batches; explanations."""

import collections

import pytest

import pictures
from knowledge import assert_sound, knowledge, lesson, swapped, vectors


def sizes(environment):
    return {place["name"]: place["vectors"] for place in environment.get()["places"]}


def guess(environment, place, view=0):
    return environment.predict(pictures.picture(place, view))["candidates"][0]["place"]


@pytest.fixture
def mapped(lab):
    """The kitchen and the office taught as one room, by two robots, with poses and times."""
    lab.teach([pictures.frame("kitchen", view, "room", pose={"x": view, "y": 1, "theta": 0},
                              time=1000 + view) for view in range(4)], robot="a")
    lab.teach([pictures.frame("office", view, "room", pose={"x": view, "y": 9, "theta": 0},
                              time=2000 + view) for view in range(4)], robot="b")
    lab.teach(pictures.frames(["corridor"], range(4), time=10), robot="c")
    return lab


@pytest.mark.parametrize("match", [
    {"polygon": [[-1, 5], [9, 5], [9, 12], [-1, 12]]}, {"robot": "b"}, {"batch": 2},
    {"since": 2000}, {"place": " ROOM", "since": 1500, "until": 2003}, {"ids": [8, 7, 6, 5]}])
def test_a_room_is_split_by_any_condition_after_a_dry_run(mapped, match):
    before = knowledge(mapped)
    forecast = mapped.post("/corrections", json={"match": match, "place": "office",
                                                 "dry_run": True})
    assert (forecast["vectors"], forecast["places"]) == (4, [{"name": "room", "vectors": 4}])
    assert knowledge(mapped) == before and len(mapped.items("/batches")) == 3

    assert mapped.post("/corrections", json={"match": match, "place": "office"})["frames"] == 4
    assert {name for name, place, _ in vectors(mapped) if place == "office"} == \
        {f"office-{view}.jpg" for view in range(4)}
    assert (guess(mapped, "office"), guess(mapped, "kitchen")) == ("office", "room")


def test_a_correction_that_means_nothing_or_everything_changes_nothing(taught):
    def correct(match, **options):
        return taught.post("/corrections", json={"match": match, "place": None}, **options)
    before = knowledge(taught)
    correct({}, expect=400)
    correct({"ids": []}, expect=400)
    correct({"ids": [1, 999]}, expect=404)
    correct({"place": "kichen"}, expect=404)
    assert correct({"robot": "nobody"})["state"] == "skipped"
    assert knowledge(taught) == before and taught.get()["version"] == 1


def test_one_vector_is_relabelled_or_deleted(taught):
    taught.patch("/vectors/1", json={"place": "hall"})
    assert taught.get("/vectors/1")["place"] == "hall"
    taught.delete("/vectors/1")
    taught.get("/vectors/1", expect=404)
    assert "hall" not in sizes(taught)


def test_places_are_renamed_merged_and_deleted(taught):
    assert "renames" in taught.patch("/places/KITCHEN", json={"name": "Galley"})["detail"]
    assert guess(taught, "kitchen") == "Galley"
    assert "merges" in taught.patch("/places/office", json={"name": "galley"})["detail"]
    assert guess(taught, "office") == "Galley"
    taught.delete("/places/corridor")
    assert list(sizes(taught)) == ["Galley"]
    taught.delete("/places/corridor", expect=404)
    assert_sound(taught.daemon)


def test_a_refurnished_room_is_replaced_in_one_version(taught):
    new_look = [pictures.frame("hall", view, "kitchen") for view in range(6)]
    taught.post("/batches", json={"frames": new_look}, params={"replace": "kichen"}, expect=404)
    assert taught.teach(new_look, replace="kitchen")["version"] == 2
    assert {name[:4] for name, place, _ in vectors(taught) if place == "kitchen"} == {"hall"}
    assert guess(taught, "hall", 9) == "kitchen"


def test_a_place_is_not_replaced_with_nothing(taught):
    black = {"place": "kitchen", "image": "A" * 4096, "encoding": "mono8", "width": 64,
             "height": 48}
    office = pictures.frame("office", 20)
    for frames in ([office], [black], [black, office]):
        refusal = taught.post("/batches?replace=kitchen", json={"frames": frames}, expect=422)
        assert ("blank" in refusal["detail"]) == (black in frames)
    assert taught.get()["version"] == 1


def test_a_batch_records_how_the_model_did_on_it_and_a_contradiction_is_flagged(taught):
    good = taught.teach(lesson(3, places=4))
    assert (good["accuracy"], good["flagged"], good["confusions"]) == (1, False, [])
    assert [(place["frames"], place["right"]) for place in good["places"]] == \
        [(3, 3)] * 3 + [(3, 0)]
    bad = taught.teach(swapped())
    assert (bad["accuracy"], bad["flagged"]) == (0, True)
    assert {"taught": "office", "guessed": "kitchen", "count": 10} in bad["confusions"]
    assert taught.items("/batches", flagged=True) == [bad]
    assert taught.get()["recent_accuracy"] == pytest.approx(9 / 29)


def test_a_held_batch_changes_nothing_until_it_is_approved(taught):
    twin = taught.daemon.create("twin")
    twin.teach(pictures.frames())
    taught.patch(json={"hold_flagged": True})
    first, second = taught.teach(swapped()), taught.teach(swapped(range(200, 210)))
    assert (first["state"], second["state"]) == ("held", "held")
    assert knowledge(taught) == knowledge(twin)
    for environment in (taught, twin):
        environment.teach(pictures.frames(["hall"]))
    taught.daemon.restart()

    assert taught.post(f"/batches/{second['id']}/reject")["state"] == "rejected"
    taught.post(f"/batches/{second['id']}/approve", expect=409)
    assert taught.post(f"/batches/{first['id']}/approve")["state"] == "learned"
    twin.teach(swapped())
    assert taught.get()["frames_taught"] == twin.get()["frames_taught"]
    assert {vector[:2] for vector in vectors(taught)} == {vector[:2] for vector in vectors(twin)}
    assert_sound(taught.daemon)


def test_an_explanation_names_the_frames_behind_both_best_guesses(taught):
    answer = taught.predict(pictures.picture("office", 3), explain=True)
    assert [part["place"] for part in answer["explanation"]] == \
        [candidate["place"] for candidate in answer["candidates"][:2]]
    for part in answer["explanation"]:
        assert part["vectors"]
        for vector in part["vectors"]:
            stored = taught.get(f"/vectors/{vector['id']}")
            assert stored["place"] == part["place"] and stored.items() <= vector.items()


def test_origins_count_the_current_vectors_by_batch(taught):
    taught.teach(pictures.frames(["hall"]))
    counts = collections.Counter(vector["batch"] for vector in taught.items("/vectors", limit=7))
    assert {item["batch"]: item["vectors"] for item in taught.items("/origins")} == counts
    assert sum(counts.values()) == taught.get()["support_vectors"]


@pytest.mark.parametrize("change", ["rename", "delete", "replace"])
def test_gathered_frames_do_not_bring_back_a_place_as_it_was(daemon, change):
    lab = daemon.create("lab", quiet_seconds=0)
    lab.teach(lesson(0))
    for view in range(4):
        lab.post("/places/Kitchen/frames", pictures.picture("attic", view), params={"robot": "r"})
    if change == "rename":
        lab.patch("/places/kitchen", json={"name": "galley"})
    elif change == "delete":
        lab.delete("/places/kitchen")
    else:
        lab.teach(lesson(1), replace="kitchen")
    assert lab.get()["pending_frames"] == 0
    kept = {vector["place"] for vector in lab.items("/vectors", robot="r")}
    assert kept == ({"galley"} if change == "rename" else set())
