"""Teaching frame by frame, robots, events, freezing and review."""

import json

import pictures
from harness import wait_until
from knowledge import assert_sound, lesson, store, swapped


def send(environment, place, view, headers=None, expect=202, **params):
    return environment.post(f"/places/{place}/frames", pictures.picture(place, view),
                            params=params, headers=headers, expect=expect)


def batches(environment):
    wait_until(lambda: not environment.get()["queued"], "the queue to empty")
    return [(batch["robot"], batch["frames"]) for batch in environment.items("/batches")]


def test_each_robots_frames_form_a_batch_when_a_place_has_enough(daemon):
    lab = daemon.create("lab", trigger_frames=3, quiet_seconds=0)
    for view in range(2):
        send(lab, "kitchen", view, robot="a", sequence="s")
        send(lab, "kitchen", view, robot="b")
    assert send(lab, "office", 0, robot="a", sequence="s")["pending"] == 3
    assert batches(lab) == [] and lab.get()["pending_frames"] == 5
    assert lab.post("/places/KITCHEN/frames", pictures.picture("kitchen", 2), params={
        "robot": "a", "sequence": "s", "name": "n", "time": 5, "x": 1, "y": 2, "theta": 3
    })["pending"] == 0
    assert batches(lab) == [("a", 4)] and lab.get("/batches/1")["sequence"] == "s"
    vector = lab.get("/vectors/6")
    assert (vector["name"], vector["time"], vector["pose"], vector["batch"]) == \
        ("n", "1970-01-01T00:00:05Z", {"x": 1, "y": 2, "theta": 3}, 1)


def test_the_papers_trigger_waits_for_every_place(taught):
    taught.patch(json={"trigger": "every-place", "trigger_frames": 2, "quiet_seconds": 0})
    for place, view in [("kitchen", 7), ("kitchen", 8), ("kitchen", 9), ("office", 7),
                        ("office", 8), ("corridor", 7)]:
        send(taught, place, view)
    assert len(batches(taught)) == 1
    send(taught, "corridor", 8)
    assert batches(taught)[1:] == [(None, 7)]


def test_gathered_frames_survive_a_kill_and_are_learned_when_the_robot_goes_quiet(daemon):
    lab = daemon.create("lab", quiet_seconds=0)
    send(lab, "kitchen", 0, robot="a")
    send(lab, "office", 0, robot="a")
    daemon.kill()
    daemon.start()
    assert lab.patch(json={"trigger_frames": 9})["pending_frames"] == 2
    lab.patch(json={"quiet_seconds": 0.05})
    wait_until(lambda: lab.get()["version"] == 1, "the robot's silence to be noticed")
    send(lab, "hall", 0, robot="b")
    wait_until(lambda: lab.get()["version"] == 2, "the other's too")
    assert batches(lab) == [("a", 2), ("b", 1)]


def test_a_flush_takes_one_robots_frames_or_everyones(daemon):
    lab = daemon.create("lab", quiet_seconds=0)
    for robot, place in zip("abc", pictures.PLACES):
        send(lab, place, 0, robot=robot)
    send(lab, "hall", 0)
    assert [batch["state"] for batch in lab.post("/flush", params={"robot": "b"})["items"]] == \
        ["learned"]
    assert [batch["robot"] for batch in lab.post("/flush")["items"]] == [None, "a", "c"]
    assert lab.post("/flush")["items"] == []
    assert_sound(daemon)


def test_a_retried_frame_is_taught_once_with_or_without_a_key(daemon):
    lab, key = daemon.create("lab", quiet_seconds=0), {"Idempotency-Key": "k"}
    ids = [send(lab, "kitchen", 0)["id"], send(lab, "office", 0, key)["id"]]
    lab.post("/flush")
    daemon.restart()
    assert [send(lab, "kitchen", 0)["id"], send(lab, "office", 0, key)["id"]] == ids
    send(lab, "office", 1, key, expect=422)
    assert lab.get()["pending_frames"] == 0

    lab.delete("/batches/1")
    assert send(lab, "kitchen", 0)["pending"] == 1


def test_a_blank_frame_is_left_out(lab):
    assert lab.post("/places/hall/frames", pictures.black())["blank"]
    assert lab.get()["pending_frames"] == 0


def test_a_frozen_environment_answers_but_takes_no_change(taught):
    taught.patch(json={"frozen": True})
    for method, path, options in [
            ("POST", "/batches", {"json": {"frames": lesson(5)}}), ("POST", "/flush", {}),
            ("POST", "/places/hall/frames", {"body": pictures.picture("hall")}),
            ("POST", "/rollback", {"json": {"version": 0}}), ("DELETE", "/batches/1", {}),
            ("DELETE", "/vectors/1", {"params": {"erase": True}}),
            ("PATCH", "", {"json": {"C": 3}}), ("PATCH", "", {"json": {"review": True}}),
            ("PATCH", "/versions/1", {"json": {"pinned": True}})]:
        reply = taught.request(method, path, **options)
        assert reply.status == 503 and reply.headers["Retry-After"], path
    assert taught.predict(pictures.picture("kitchen"))["version"] == 1
    taught.patch(json={"frozen": False, "C": 3})
    assert taught.teach(pictures.frames(["hall"]))["version"] == 3


def test_one_robot_cannot_fill_the_queue(daemons):
    lab = daemons({"max_queued_batches": 4}).create("lab", hold_flagged=True)
    lab.teach(pictures.frames())
    for number in range(2):
        assert lab.teach(swapped(), robot="lost")["state"] == "held"
    lab.post("/batches", json={"frames": swapped()}, params={"robot": "lost"}, expect=429)
    assert lab.teach(pictures.frames(["hall"]), robot="sane")["state"] == "learned"


def test_robots_are_listed_and_the_most_silent_is_forgotten(daemons):
    lab = daemons({"max_robots": 2}).create()
    lab.teach(pictures.frames())
    for robot in ("b", "a", "b", "c"):
        assert lab.predict(pictures.picture("office"), robot=robot)["tracked"]["place"] == "office"
    lab.predict(pictures.black(), robot="c")
    assert [(robot["robot"], robot["frames"], robot["unrecognised_share"])
            for robot in lab.items("/robots")] == [("b", 2, 0), ("c", 2, 0.5)]
    assert lab.get()["robots_online"] == 2


def listen(environment):
    connection = environment.daemon.connect()
    connection.request("GET", environment.path + "/events")
    return connection.getresponse()


def next_event(stream):
    fields = {}
    while "data" not in fields:
        line = stream.readline().decode()
        if not line:
            return None
        name, _, value = line.partition(":")
        fields[name] = value.strip()
    return fields["event"], json.loads(fields["data"])


def test_listeners_hear_of_moves_and_versions_and_are_bounded(daemons):
    lab = daemons({"max_listeners": 1}).create()
    lab.teach(pictures.frames())
    with listen(lab) as stream:
        with listen(lab) as another:
            assert another.status == 503
        for second, place in enumerate(["kitchen"] * 2 + ["office"] * 4):
            lab.predict(pictures.picture(place), robot="r", time=second)
        lab.teach(pictures.frames(["hall"]))
        lab.delete()
        events = list(iter(lambda: next_event(stream), None))
    assert [data["place"] for kind, data in events if kind == "place" and data["place"]] == \
        ["kitchen", "office"]
    assert events[-1] == ("version", {"version": 2})


def test_unrecognised_frames_are_kept_for_review_only_when_asked(lab):
    lab.predict(pictures.picture("hall"))
    assert lab.items("/review") == []
    lab.patch(json={"review": True})
    for view in range(3):
        assert lab.predict(pictures.picture("hall", view), robot="r")["place"] is None
    lab.predict(pictures.black())
    first, second, third = (frame["id"] for frame in lab.items("/review"))
    assert lab.get(f"/review/{first}/thumbnail")[:2] == b"\xff\xd8"

    lab.post("/review", json={"frames": [{"id": first, "place": "hall"},
                                         {"id": 99, "place": "hall"}]}, expect=404)
    assert lab.post("/review", json={"frames": [{"id": first, "place": "hall"}]})["frames"] == 1
    assert lab.get(f"/vectors/{first}")["robot"] == "r"
    lab.delete(f"/review/{second}")
    assert [frame["id"] for frame in lab.items("/review")] == [third]
    lab.patch(json={"review": False})
    with store(lab) as file:
        assert file.execute("SELECT id FROM frame").fetchall() == [(first,)]
    assert_sound(lab.daemon)


def test_the_frames_for_review_are_bounded(daemon):
    lab = daemon.create("lab", features="paper", review=True)
    for _ in range(5):
        lab.post("/predict", json={"frames": [{"image": lesson(0)[0]["image"]}] * 50}, check=False)
        kept = lab.get("/review", params={"limit": 1000}, check=False)["items"]
    assert [frame["id"] for frame in kept] == list(range(51, 251))
