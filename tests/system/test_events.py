"""Tracking robots, and the stream of events."""

import json
import signal

from harness import wait_until
from pictures import frames, picture


def listen(environment):
    connection = environment.daemon.connect()
    connection.request("GET", environment.path + "/events")
    stream = connection.getresponse()
    assert stream.headers["Content-Type"] == "text/event-stream"
    return connection, stream


def events(stream):
    for line in stream:
        if line.startswith(b"event: "):
            yield line[7:].strip().decode(), json.loads(stream.readline().removeprefix(b"data: "))


def drive(environment, robot, route, start=1800000000):
    return [environment.predict(picture(place, step % 6), robot=robot, time=start + step)
            for step, place in enumerate(route)]


def test_each_robot_is_tracked_on_its_own(shared_taught):
    assert "tracked" not in shared_taught.predict(picture("office"))
    drive(shared_taught, "dumbo", ["kitchen"] * 4)
    answers = drive(shared_taught, "minnie", ["office"] * 4 + ["corridor"] * 6)
    assert [answers[i]["tracked"]["place"] for i in (3, 9)] == ["office", "corridor"]
    assert [(r["robot"], r["place"], r["frames"]) for r in shared_taught.items("/robots")] == \
        [("dumbo", "kitchen", 4), ("minnie", "corridor", 10)]


def test_a_listener_hears_of_changes_of_place_and_of_versions(taught):
    _, stream = listen(taught)
    robot = 'r"1\\é'
    drive(taught, robot, ["office"] * 4 + ["kitchen"] * 6)
    version = taught.teach(frames(["hall"]))["version"]
    taught.delete()
    *moves, last = events(stream)
    assert [(kind, move["robot"], move["place"]) for kind, move in moves if move["place"]] == \
        [("place", robot, "office"), ("place", robot, "kitchen")]
    assert last == ("version", {"version": version})


def test_a_listener_that_does_not_read_holds_up_nobody(shared_daemon):
    lab = shared_daemon.create("crowd", features="vector")
    lab.teach([{"place": "east", "vector": [1, 0]}, {"place": "north", "vector": [0, 1]}])
    deaf, _ = listen(lab)
    # Frames a day apart are each a change of place: megabytes of events, past any socket buffer.
    for call in range(20):
        asked = [{"vector": [step % 2, 1 - step % 2], "time": (call * 1000 + step) * 86400}
                 for step in range(1000)]
        lab.post("/predict?robot=" + "r" * 250, json={"frames": asked}, check=False)
    _, stream = listen(lab)
    lab.post("/predict?robot=heard", json={"vector": [1, 0]})
    assert next(events(stream))[1]["robot"] == "heard"
    deaf.close()


def test_a_listener_that_leaves_is_forgotten(lab):
    connection, stream = listen(lab)
    assert b"topos_event_listeners 1\n" in lab.daemon.get("/metrics")
    stream.close()
    connection.close()
    wait_until(lambda: b"topos_event_listeners 0\n" in lab.daemon.get("/metrics"))


def test_a_stop_ends_streams_in_good_order(lab):
    _, stream = listen(lab)
    lab.daemon.stop(signal.SIGINT)
    assert list(events(stream)) == []
