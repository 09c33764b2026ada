"""Seeing what a model knows."""

import pictures


def test_every_environment_is_seen_at_a_glance(browser, server, taught):
    taught.teach(pictures.frames(views=range(8, 11)))
    taught.predict(pictures.picture("kitchen"), robot="minnie")
    state = taught.get()
    browser.open(server.url)
    card = browser.see("", f'a.environment[href="#/{taught.name}"]')
    assert "1 robot online" in card and "Places 4" in card and "updated" in card
    assert f"Vectors {state['support_vectors']} of 5,000" in card
    assert f"Accuracy {round(state['recent_accuracy'] * 100)}%" in card
    browser.click(f'a[href="#/{taught.name}"]')
    browser.see("Overview", "h1")


def test_the_charts_follow_the_history(browser, visit, taught):
    taught.teach(pictures.frames(views=range(8, 11)))
    batches = taught.items("/batches")
    origins = {row["batch"]: row["vectors"] for row in taught.items("/origins")}
    visit(taught)
    assert browser.chart("Accuracy")["Right"] == [
        {"x": batch["id"], "y": batch["accuracy"]} for batch in batches
        if batch["accuracy"] is not None] != []
    memory = browser.chart("Vectors kept")
    assert [point["y"] for point in memory["Frames seen"]] == [24, 32, 41]
    assert [point["y"] for point in memory["Vectors kept"]] == \
        [batch["support_vectors"] for batch in batches]
    assert browser.chart("origin")["Still kept"] == [origins.get(id, 0) for id in (1, 2, 3)]
    browser.pick("origin", 0, 1)
    browser.see("Vectors", "h1")
    browser.count(".tile", origins[2])


def test_confused_places_are_counted_and_named(browser, visit, taught):
    taught.teach(pictures.frames(views=range(8, 24)) +
                 pictures.frames(["kitchen"], range(30, 35), label="office"))
    visit(taught)
    names = browser.texts(".matrix tbody .place")
    cells = browser.texts(".matrix tbody td")
    office, kitchen = names.index("office"), names.index("kitchen")
    assert cells[office * len(names) + kitchen] == "5"
    assert cells[office * len(names) + office] == "16"
    assert browser.texts(".advice li") == ["office 76% right; taken for kitchen Teach",
                                           "hall Only 8 frames taught Teach"]
    browser.click(".advice a")
    browser.see("Teach", "h1")
    assert browser.address.endswith("teach?place=office")


def test_among_many_places_the_matrix_starts_with_the_confused(browser, visit, server):
    def frame(place, looks_like):
        return {"place": f"room {place}", "vector": [float(i == looks_like) for i in range(15)]}

    environment = server.create("rooms", features="vector")
    environment.teach([frame(place, place) for place in range(15)])
    environment.teach([frame(place, place) for place in range(14)] + [frame(14, 13)])
    visit(environment)
    names = browser.texts(".matrix tbody .place")
    assert len(names) == 12 and {"room 13", "room 14"} < set(names)
    browser.press("Show all 15 places")
    browser.count(".matrix tbody tr", 15)


def test_the_overview_keeps_up_with_teaching(browser, visit, lab):
    visit(lab)
    browser.see("It knows no places yet")
    lab.teach(pictures.frames())
    browser.see("Places 3", ".summary")


def test_vectors_are_pictures_filtered_by_place_robot_and_batch(browser, visit, taught):
    def expect(**conditions):
        wanted = [f"Vector {vector['id']}, {vector['place']}"
                  for vector in reversed(taught.items("/vectors", **conditions))]
        assert wanted
        browser.until(lambda: browser.run("return [...document.querySelectorAll('.tile')]"
                                          ".map((tile) => tile.ariaLabel)") == wanted, str(wanted))

    visit(taught, "vectors")
    expect()
    assert browser.find(".tile img").get_property("naturalWidth") == pictures.WIDTH
    for name, value in {"place": "office", "robot": "dumbo", "batch": "1"}.items():
        browser.choose(f"#filter-{name}", value)
        expect(**{name: value})
        browser.driver.back()
        expect()
    visit(taught, "vectors?place=office&robot=dumbo")
    browser.see("No vector matches")


def test_a_dot_on_the_map_opens_its_provenance_at_an_address_to_share(browser, visit, taught):
    vectors = taught.items("/vectors", place="office")
    visit(taught, "vectors?place=office")
    dots = browser.chart("positions")["office"]
    assert {(dot["x"], dot["y"]) for dot in dots} == \
        {(vector["pose"]["x"], vector["pose"]["y"]) for vector in vectors}
    browser.pick("positions", 0, 0)
    shown = browser.see(f"Vector {vectors[-1]['id']}", "dialog")
    for fact in ("Place office", "Batch 1", "Robot minnie", "Sequence morning", vectors[-1]["name"],
                 f"x {dots[0]['x']}, y {dots[0]['y']}, θ 0.5"):
        assert fact in shown
    browser.open(browser.driver.current_url)
    assert browser.see("Vector", "dialog") == shown


def test_a_long_gallery_and_a_long_history_come_in_pages(browser, visit, server):
    environment = server.create("long", features="vector", method="batch")
    for step in range(27):
        environment.teach([{"place": "ab"[(step + i) % 2], "vector": [1, step, i]}
                           for i in range(3)])
    total = environment.get()["support_vectors"]
    assert total > 60
    visit(environment, "vectors")
    browser.count(".tile", 60)
    browser.press("Next")
    browser.count(".tile", total - 60)
    browser.press("History")
    browser.press("Older")
    browser.until(lambda: browser.texts(".opener") == ["2", "1"], "the oldest batches")


def test_robots_move_between_places_live(browser, visit, taught):
    visit(taught, "robots")
    browser.see("No robot has asked yet")
    browser.see("Live", ".badge")
    for place in ("kitchen", "office"):
        for view in range(5):
            taught.predict(pictures.picture(place, view), robot="minnie")
        browser.see(f"minnie → {place}", ".moves li:first-child")
        browser.see(f"{place} minnie", ".room")
    assert browser.texts(".robot") == ["minnie"]


def test_a_picture_is_answered_beside_the_frames_that_explain_it(browser, visit, taught, tmp_path):
    for place in ("office", "kitchen"):
        (tmp_path / f"{place}.jpg").write_bytes(pictures.picture(place, 2))
    visit(taught, "ask")
    browser.drop(tmp_path / "office.jpg")
    browser.see("office", ".answer")
    explanation = taught.predict(pictures.picture("office", 2), explain=True)["explanation"]
    assert [tile.get_attribute("aria-label") for tile in browser.all(".tile")] == \
        [f"Vector {vector['id']}, {vector['place']}"
         for part in explanation for vector in part["vectors"]]
    browser.find(".tile img")

    browser.resize(390, 844)
    browser.see("Take a photo", "button")
    assert browser.run("return document.getElementById('camera').getAttribute('capture')")
    browser.upload("camera", tmp_path / "kitchen.jpg")
    browser.see("kitchen", ".answer")


def test_a_blank_or_broken_picture_is_told_why(browser, visit, taught, tmp_path):
    (tmp_path / "black.jpg").write_bytes(pictures.black())
    (tmp_path / "broken.jpg").write_bytes(pictures.picture("hall")[:700])
    visit(taught, "ask")
    browser.upload("picture", tmp_path / "black.jpg")
    browser.see("Not recognised The picture is black or flat")
    browser.upload("picture", tmp_path / "broken.jpg")
    browser.see("cut", ".problem")
    browser.expect_refusal("/predict")
