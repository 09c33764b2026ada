"""Teaching, correcting and undoing."""

import pictures
from harness import Environment


def write_pictures(folder, place, views):
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{view}.JPG" for view in views]
    for path, view in zip(paths, views):
        path.write_bytes(pictures.picture(place, view))
    return paths


def frames_by_place(environment):
    return {place["name"]: place["frames_taught"] for place in environment.get()["places"]}


def swapped():
    return (pictures.frames(["kitchen"], range(8), label="office") +
            pictures.frames(["office"], range(8), label="kitchen"))


def test_an_environment_is_created_and_taught_by_dropping_folders(browser, server, tmp_path):
    site = tmp_path / "site"
    write_pictures(site / "kitchen", "kitchen", range(103))  # a browser lists 100 at a time
    write_pictures(site / 'Büro "7"' / "night", "office", range(4))
    for junk in ("kitchen/.DS_Store", "kitchen/._0.JPG", "kitchen/notes.txt"):
        (site / junk).write_text("junk")
    browser.open(server.url)
    browser.press("New environment")
    browser.type("[name=name]", "dropped")
    browser.press("Create")
    browser.drop(site)
    assert browser.see("Left out", ".notice").endswith(": notes.txt.")
    browser.press("Teach 107 pictures")
    browser.see("Version 1 is in use")
    environment = Environment(server, "dropped")
    assert frames_by_place(environment) == {"kitchen": 103, 'Büro "7"': 4}
    assert environment.predict(pictures.picture("office", 1))["place"] == 'Büro "7"'


def test_chosen_folders_and_loose_pictures_are_taught_together(browser, visit, lab, tmp_path):
    write_pictures(tmp_path / "hall", "hall", range(3))
    visit(lab, "teach")
    browser.upload("folder", tmp_path / "hall")
    browser.count(".groups li", 1)
    browser.drop(*write_pictures(tmp_path / "loose", "office", range(2)))
    browser.type(".groups li:nth-child(2) input", "office")
    browser.press("Teach 5 pictures")
    browser.see("Version 1 is in use")
    assert frames_by_place(lab) == {"hall": 3, "office": 2}


def test_a_large_drop_is_sent_as_batches_that_each_have_every_place(browser, visit, server,
                                                                    tmp_path):
    environment = server.create("many", features="Lx(2,28)+Ly(2,28)@64", thumbnails=False)
    for place in ("hall", "office"):
        (tmp_path / place).mkdir()
        for number in range(1002):
            (tmp_path / place / f"{number}.jpg").write_bytes(pictures.picture(place))
    visit(environment, "teach")
    browser.upload("folder", tmp_path)
    browser.press("Teach 2,004 pictures")
    browser.see("Batch 2", "h2")
    assert [{place["name"]: place["frames"] for place in batch["places"]}
            for batch in environment.items("/batches")] == [{"hall": 501, "office": 501}] * 2


def test_a_bad_picture_can_be_left_out_and_the_rest_taught(browser, visit, lab, tmp_path):
    paths = write_pictures(tmp_path / "hall", "hall", range(3))
    paths[1].write_bytes(paths[1].read_bytes()[:700])
    visit(lab, "teach")
    browser.drop(tmp_path / "hall")
    browser.press("Teach 3 pictures")
    browser.see("1.JPG", ".problem")
    browser.expect_refusal("/batches")
    browser.press("Leave out 1.JPG")
    browser.press("Teach 2 pictures")
    browser.see("Version 1 is in use")
    assert frames_by_place(lab) == {"hall": 2}


def test_a_vector_is_relabelled_and_erased(browser, visit, taught):
    vector = taught.items("/vectors", place="hall")[0]
    visit(taught, f"vectors?open={vector['id']}")
    browser.type("dialog input", "lobby")
    browser.press("Relabel")
    browser.see("1 vector will move to lobby", "dialog")
    assert taught.get(f"/vectors/{vector['id']}")["place"] == "hall"
    browser.press("Relabel")
    browser.press(f"Vector {vector['id']}, lobby")
    browser.press("Erase")
    browser.see("A rollback cannot bring it back", "dialog")
    browser.press("Erase for good")
    browser.see("Erased", ".toast")
    browser.count(".tile", taught.get()["support_vectors"])
    taught.get(f"/vectors/{vector['id']}/thumbnail", expect=404)
    assert taught.items("/batches")[-1]["kind"] == "erasure"


def test_the_vectors_that_a_filter_leaves_are_deleted_together(browser, visit, taught):
    doomed = taught.items("/vectors", robot="dumbo")
    visit(taught, "vectors?robot=dumbo")
    browser.press("Delete these")
    browser.see(f"{len(doomed)} vectors will leave the model", "dialog")
    browser.press("Delete")
    browser.see("No vector matches")
    assert {vector["robot"] for vector in taught.items("/vectors")} == {"minnie"}


def test_unrecognised_frames_are_reviewed_once_that_is_switched_on(browser, visit, taught):
    visit(taught, "review")
    browser.press("Switch review on")
    browser.see("Nothing to review")
    taught.patch(json={"strictness": 1})
    for view in range(4):
        assert taught.predict(pictures.picture("store", view), robot="scout")["place"] is None
    browser.count(".tile img", 4)
    browser.click(".tile")
    browser.press("Discard")
    browser.count(".tile", 3)
    browser.press("Select all")
    browser.click(".tile")
    browser.type(".toolbar input", "store")
    browser.click(".toolbar [type=submit]")
    browser.count(".tile", 1)
    assert frames_by_place(taught)["store"] == 2
    browser.press("Switch off")
    browser.see("The 1 frame kept for review will be deleted", "dialog")
    browser.press("Switch off")
    browser.see("Review is off")
    assert taught.get()["review"] is False


def test_frames_without_pictures_are_listed_without_asking_for_any(browser, visit, server):
    environment = server.create("embedded", features="vector", review=True, strictness=1)
    environment.teach([{"place": place, "vector": [side, 1 - side, step / 20, 0]}
                       for side, place in enumerate("ab") for step in range(5)])
    assert environment.post("/predict", json={"vector": [0, 0, 0, 1]})["place"] is None
    for view in ("review", "vectors"):
        visit(environment, view)
        browser.find(".tile .icon")
    browser.press("Teach")
    browser.see("takes vectors, not pictures")


def test_a_flagged_batch_is_found_and_retracted(browser, visit, taught):
    before = taught.items("/vectors")
    batch = taught.teach(swapped())
    visit(taught, "history")
    browser.count(".opener", 3)
    browser.choose("#filter-show", "flagged")
    browser.count(".opener", 1)
    browser.see("flagged", "td .badge")
    browser.press(f"Batch {batch['id']}")
    browser.see(f"sure that {batch['contradictions']} frames showed another place", "dialog")
    browser.press("Retract")
    forecast = taught.delete(f"/batches/{batch['id']}", params={"dry_run": True})
    browser.see(f"16 frames will be taken back, and with them {forecast['vectors']} vector",
                "dialog")
    browser.press("Retract")
    browser.see("retracted", "td .badge")
    assert taught.items("/vectors") == before


def test_a_rollback_says_what_it_will_change_and_waits_for_a_yes(browser, visit, taught):
    doomed = len(taught.items("/vectors", place="hall"))
    visit(taught, "history")
    browser.press("Roll back to version 1")
    assert f"hall {doomed} 0" in browser.see("will be undone", "dialog")
    browser.press("Cancel")
    assert taught.get()["version"] == 2
    browser.press("Pin version 2")
    browser.see("Version 2 in use pinned", ".versions")
    browser.press("Roll back to version 1")
    browser.press("Roll back")
    browser.see("Version 3 in use", ".versions")
    assert "hall" not in frames_by_place(taught)


def test_held_batches_are_rejected_or_approved(browser, visit, taught):
    visit(taught, "settings")
    browser.click("[name=hold_flagged]")
    browser.press("Save")
    browser.see("Saved", ".toast")
    first, second = (taught.teach(swapped())["id"] for _ in range(2))
    browser.press("Overview")
    browser.see("2 batches wait for approval")
    browser.press("See the history")
    browser.press(f"Batch {first}")
    browser.press("Reject")
    browser.press("Reject")
    browser.count(".opener", 1)
    browser.press(f"Batch {second}")
    browser.press("Approve")
    browser.see("No such batches")
    assert taught.get(f"/batches/{first}")["state"] == "rejected"
    assert taught.get(f"/batches/{second}")["state"] in ("learned", "skipped")


def test_places_are_merged_and_deleted_and_then_the_environment(browser, visit, taught):
    visit(taught, "settings")
    browser.press("Rename hall")
    browser.type("dialog input", "Corridor")
    browser.press("Continue")
    browser.press("Merge")
    browser.count("tbody tr", 3)
    browser.press("Delete office")
    browser.press("Delete")
    browser.count("tbody tr", 2)
    assert set(frames_by_place(taught)) == {"kitchen", "corridor"}
    browser.press("Delete environment")
    browser.type("dialog input", "another")
    browser.press("Delete for good")
    browser.see("not its name", ".problem")
    browser.type("dialog input", taught.name)
    browser.press("Delete for good")
    browser.see(f"Deleted {taught.name}", ".toast")
    taught.get(expect=404)


def test_a_place_named_with_dots_is_not_taken_for_its_environment(browser, visit, lab):
    lab.teach(pictures.frames(["hall"], label=".."))
    visit(lab, "settings")
    browser.press("Delete ..")
    browser.see("use toposctl", ".toast")
    assert frames_by_place(lab) == {"..": 6}
