"""The parts of the ROS node that are free of ROS."""

import json
import math
import os
import queue
import subprocess
import sys
import threading
from types import SimpleNamespace as Message

import numpy
import pytest

import pictures
import topos
from cli import Toposctl
from harness import wait_until
from pictures import picture
from relay import faulty_link
from topos import Frame, Pixels, Pose
from topos_ros import asker, teacher
from topos_ros.asker import Asker, Status
from topos_ros.images import read_raw
from topos_ros.labeller import Labeller
from topos_ros.node import Settings
from topos_ros.poses import Track, read_pose
from topos_ros.rooms import parse_rooms, read_rooms
from topos_ros.spool import ROW_BYTES, Spool, SpoolError
from topos_ros.teacher import Teacher

SQUARE = [[0, 0], [4, 0], [4, 4], [0, 4]]
PLAN = {"rooms": [{"place": "kitchen", "polygon": SQUARE},
                  {"place": "office", "polygon": [[4, 0], [8, 0], [8, 4], [4, 4]]}]}


def test_only_the_binding_needs_ros():
    subprocess.run([sys.executable, "-S", "-c", "import topos_ros.node"], check=True, env={
        "PYTHONPATH": os.pathsep.join(path for path in sys.path if "clients" in path)})


@pytest.mark.parametrize("margin", [{}, {"margin": 0}, {"margin": 1}])
def test_poses_get_the_labels_that_toposctl_gives(daemon, tmp_path, margin):
    plan = tmp_path / "rooms.json"
    plan.write_text(json.dumps({**margin, "rooms": [
        {"place": "Küche", "polygon": [[0, 0], [4, 0], [4, 2], [2, 2], [2, 5], [0, 5], [0, 0]]},
        {"place": " KU\u0308CHE", "polygon": [[0, 5], [2, 5], [1, 8]]},
        {"place": "hall", "polygon": [[4, 0], [9, 0.5], [8, 4], [4, 3]]},
        {"place": "nook", "polygon": [[7, 2], [10, 2], [10, 7], [6.5, 7]]}]}), "utf-8-sig")
    random = numpy.random.default_rng(5)
    # Half are on a grid, where they meet walls, corners and margins exactly.
    points = [*random.uniform(-1, 10, (150, 2)).tolist(),
              *(random.integers(-1, 20, (150, 2)) / 2).tolist()]
    for number in range(len(points)):
        (tmp_path / f"{number}.jpg").write_bytes(picture("hall"))
    (tmp_path / "run.csv").write_text("file,x,y\n" + "".join(
        f"{number}.jpg,{x!r},{y!r}\n" for number, (x, y) in enumerate(points)))
    sent = []
    with faulty_link(Message(request=lambda *call, **options: sent.append(call[2])
                             or daemon.request(*call, **options)), []) as (url, _):
        daemon.create(features="paper")
        Toposctl(url)("teach", "lab", tmp_path / "run.csv", "--rooms", plan)
    theirs = {(frame["pose"]["x"], frame["pose"]["y"]): frame["place"]
              for body in sent if body for frame in json.loads(body)["frames"]}
    rooms = read_rooms(plan)
    assert {(x, y): rooms.place(x, y) for x, y in points if rooms.place(x, y)} == theirs
    assert len(set(theirs.values())) == 4 and len(theirs) > 50


@pytest.mark.parametrize("text, words", [
    ('{"rooms": []}', "one or more rooms"),
    ('{"rooms": [], "rooms": []}', "twice"),
    ('{"rooms": [],}', "line 1"),
    (json.dumps({**PLAN, "margins": 1}), "nothing else"),
    (json.dumps({**PLAN, "margin": -1}), "negative"),
    (json.dumps({**PLAN, "margin": math.nan}), "number"),
    (json.dumps({"rooms": [{"place": " ", "polygon": SQUARE}]}), "room 1: its place"),
    (json.dumps({"rooms": [{"place": "a", "polygon": SQUARE[:2]}]}), "3 or more"),
    (json.dumps({"rooms": [{"place": "a", "polygon": [*SQUARE, [1, True]]}]}), "corner 5"),
    ('{"rooms": [{"place": "Küche", "polygon": [[0, 0], [1, 0], [0, 1]]}]}', "not UTF-8"),
])
def test_a_plan_that_toposctl_refuses_is_refused(tmp_path, text, words):
    plan = tmp_path / "rooms.json"
    plan.write_text(text, "latin-1")
    (tmp_path / "a.jpg").write_bytes(picture("hall"))
    (tmp_path / "run.csv").write_text("file,x,y\na.jpg,1,1\n")
    with pytest.raises(ValueError, match=f"rooms.json.*{words}"):
        read_rooms(plan)
    assert "rooms.json" in Toposctl("127.0.0.1")("teach", "lab", tmp_path / "run.csv", "--rooms",
                                                 plan, "--dry-run", expect=1).stderr


def test_a_pose_is_interpolated_except_across_a_leap():
    track = Track()
    for time, pose in (10, (0, 0, 3)), (11, (1, 2, -3)), (20, (1, 2.5, 0)), (23, (9, 9, 0)):
        track.add(time, Pose(*pose))
    assert track.pose(10.25) == pytest.approx((0.25, 0.5, 3 + (math.tau - 6) / 4))
    assert track.pose(15.5).y == 2.25 and track.pose(23) == (9, 9, 0)
    assert [track.pose(time) for time in (9, 21, 24)] == [None] * 3
    track.add(5, Pose(0, 0))
    assert not track.reaches(10)


def test_a_heading_is_read_from_any_pose_message():
    pose = Message(position=Message(x=1, y=2),
                   orientation=Message(x=0, y=0, z=math.sin(1), w=math.cos(1)))
    assert read_pose(Message(pose=Message(pose=pose))) == pytest.approx((1, 2, 2))


def test_frames_wait_for_their_pose_and_doorways_are_left_out():
    taught = []
    labeller = Labeller(taught.append, 5, parse_rooms(PLAN))
    labeller.add_pose(100, Pose(2, 1))
    for time in 100.25, 100.5, 100.75:
        labeller.add_image(time, lambda: b"frame")
    assert taught == []
    labeller.add_pose(101, Pose(6, 1))
    assert [(frame.place, frame.pose.x) for frame in taught] == [("kitchen", 3), ("office", 5)]


def test_a_request_labels_so_many_frames_at_the_rate():
    taught = []
    labeller = Labeller(taught.append, 5, None)
    for index in range(200):
        if request := {10: ("hall", 2), 100: ("lab", 0), 115: ("", 0)}.get(index):
            labeller.request(*request)
        labeller.add_image(index / 22, lambda: b"%d" % index)
    assert [(frame.place, int(frame.image)) for frame in taught] == [
        ("hall", 10), ("hall", 14), ("lab", 100), ("lab", 104), ("lab", 108), ("lab", 112)]


@pytest.mark.parametrize("encoding, big, row, expected", [
    ("bgra8", 0, b"bgr.BGR.", Pixels(b"bgrBGR" * 2, "bgr8", 2, 2)),
    ("yuv422", 0, b"uyvY", Pixels(b"yuYv" * 2, "yuyv", 2, 2)),
    ("mono16", 0, b".a.b", Pixels(b"abab", "mono8", 2, 2)),
    ("mono16", 1, b"a.b.", Pixels(b"abab", "mono8", 2, 2)),
    ("mono8", 0, b"ab", Pixels(b"ab---ab---", "mono8", 2, 2, 5)),
])
def test_padded_images_become_what_the_server_reads(encoding, big, row, expected):
    assert read_raw(Message(encoding=encoding, is_bigendian=big, width=2, height=2,
                            step=len(row) + 3, data=(row + b"---") * 2)) == expected


@pytest.mark.parametrize("given, words", [
    ({"enviroment": "lab"}, "environment is needed"),
    ({"environment": "lab", "ask_rate": "fast"}, "ask_rate must be a number"),
    ({"environment": "lab", "image_transport": "theora"}, "raw or compressed")])
def test_a_wrong_parameter_is_named(given, words, caplog):
    with pytest.raises(ValueError, match=words):
        Settings.parse(given)
    assert ("no parameter enviroment" in caplog.text) == ("enviroment" in given)


def test_the_spool_is_bounded_ordered_exclusive_and_lasting(tmp_path):
    frames = [Frame("a", bytes(1000), time=1.5, pose=(1, 2, 3)),
              Frame("b", Pixels(bytes(1000), "mono8", 40, 25)), Frame("c", bytes(1000))]
    path, limit = tmp_path / "spool", 2 * (1000 + ROW_BYTES)
    spool = Spool(path, limit)
    spool.add(frames[0])
    spool.add(frames[1])
    first = spool.oldest()
    with pytest.raises(SpoolError, match="its own"):
        Spool(path, limit)
    spool.close()

    spool = Spool(path, limit)
    with pytest.raises(SpoolError, match="full"):
        spool.add(frames[2])
    assert spool.oldest() == first and first.frame == frames[0]
    spool.set_aside(first.id)
    spool.add(frames[2])
    for frame in frames[1:]:
        assert spool.oldest().frame == frame
        spool.remove(spool.oldest().id)
    assert spool.oldest() is None


def test_spooled_frames_outlast_lost_replies_a_missing_environment_and_a_bad_frame(
        daemon, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(teacher, "PAUSE", 0.01)
    spool = Spool(tmp_path / "spool", 1 << 20)
    for image in picture("hall", 0), b"broken\n\0", picture("hall", 1), picture("hall", 2):
        spool.add(Frame("hall", image))
    absent = Teacher(topos.Client(daemon.url).environment("lab"), "r", spool)
    wait_until(lambda: "waiting on disk" in caplog.text)
    absent.stop()
    assert len(spool) == 4

    lab, faults = daemon.create(), ["lost", "lost", None, None, "busy", "lost"]
    with faulty_link(daemon, faults) as (url, _):
        sender = Teacher(topos.Client(url, patience=0).environment("lab"), "r", spool)
        wait_until(lambda: not len(spool))
        sender.stop()
    lab.post("/flush")
    assert lab.get()["frames_taught"] == 3 and "was refused" in caplog.text
    spool.close()
    assert len(Spool(tmp_path / "spool", 1 << 20)) == 1


@pytest.mark.parametrize("stale_seconds, expected", [(1000, [1, 9]), (0, [1])])
def test_frames_that_come_during_a_slow_answer_are_dropped(shared_taught, monkeypatch,
                                                           stale_seconds, expected):
    monkeypatch.setattr(asker, "STALE_SECONDS", 1000)
    answered, reading, go = [], threading.Event(), threading.Event()

    def slowly():
        reading.set()
        go.wait()
        return picture("office")

    asking = Asker(topos.Client(shared_taught.daemon.url).environment("shared"), None, 5,
                   lambda header, _: answered.append(header))
    for number in range(1, 10):
        asking.add_image(number, number, slowly)
        reading.wait()
    monkeypatch.setattr(asker, "STALE_SECONDS", stale_seconds)
    go.set()
    wait_until(lambda: asking._newest is None)
    asking.stop()
    assert answered == expected


def test_unknown_refused_and_unreachable_are_different_answers(taught):
    answers = queue.Queue()
    asking = Asker(topos.Client(taught.daemon.url, patience=0).environment("lab"), None, 5,
                   lambda _, answer: answers.put(answer))

    def ask(time, read):
        asking.add_image(None, time, read)
        return answers.get(timeout=120)

    assert ask(1, lambda: picture("office"))[:2] == (Status.RECOGNISED, "office")
    assert ask(2, pictures.black)[:2] == (Status.UNKNOWN, "")
    assert ask(3, lambda: b"broken\n\0").status == Status.REFUSED
    assert "image_proc" in ask(4, lambda: read_raw(Message(encoding="bayer_rggb8"))).detail
    taught.daemon.stop()
    assert ask(5, lambda: picture("office"))[:2] == (Status.UNREACHABLE, "")
    asking.stop()
