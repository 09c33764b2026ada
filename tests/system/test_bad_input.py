"""Bad input gets a 4xx that names the frame and the cause, and changes nothing."""

import base64
import json

import pytest

from harness import multipart
from pictures import frame, picture

GOOD, JPEG = frame("hall"), picture("hall")
CUT = JPEG[:len(JPEG) // 2]


def batch(**changes):
    """A good frame, then one with these fields changed; those set to ... are left out."""
    second = {**GOOD, "name": "bad.jpg", **changes}
    return {"json": {"frames": [GOOD, {k: v for k, v in second.items() if v is not ...}]}}


def form(cut=0):
    made = multipart([("hall", "a.jpg", JPEG), ("hall", "bad.jpg", JPEG if cut else CUT)])
    return {**made, "body": made["body"][:-cut or None]}


def encoded(data):
    return base64.b64encode(data).decode()


FRAMES = {
    "cut picture": (batch(image=encoded(CUT)), "cut"),
    "cut picture in a form": (form(), "cut"),
    "unknown format": (batch(image=encoded(b"GIF89a" + bytes(99))), "JPEG"),
    "file name for a picture": (batch(image="frames/hall.jpg"), "base64"),
    "accent in base64": (batch(image=encoded(JPEG + bytes(-len(JPEG) % 3)) + "AA\u00e9"), "base64"),
    "mark for a picture": (batch(image="#0"), "base64"),
    "no picture": (batch(image=...), "image"),
    "picture and vector": (batch(vector=[1]), "either"),
    "nested vector": (batch(image=..., vector=[[1]]), "flat list"),
    "no label": (batch(place=...), '"place" is missing'),
    "blank label": (batch(place="  "), "place"),
    "number for a label": (batch(place=12), "text"),
    "unknown field": (batch(label="hall"), '"label"'),
    "time without a zone": (batch(time="2027-01-02T10:00:00"), "zone"),
    "milliseconds": (batch(time=1.8e12), "milliseconds"),
    "half a pose": (batch(pose={"x": 1}), '"y"'),
    "pose as a list": (batch(pose=[1, 2]), "object"),
    "size without encoding": (batch(width=3), "encoding"),
}

BODIES = {
    "empty": ({}, "empty"),
    "no frames": ({"json": {"frames": []}}, "no frames"),
    "a list": ({"json": [GOOD]}, "object"),
    "cut JSON": ({"body": json.dumps({"frames": [GOOD]})[:-900]}, "JSON"),
    "single quotes": ({"body": "{\n'frames': []}"}, "line 2"),
    "repeated key": ({"body": '{"frames": [], "frames": []}'}, "duplicate"),
    "NaN": ({"body": '{"frames": [{"vector": [NaN]}]}'}, "JSON"),
    "Latin-1": ({"body": b'{"robot": "Z\xfcrich"}'}, "UTF-8"),
    "UTF-16": ({"body": '{"frames": []}'.encode("utf-16")}, "UTF-16"),
    "NUL": ({"body": '{"robot": "a\\u0000"}'}, "NUL"),
    "deep": ({"body": '{"frames":' + "[" * 100000}, "nested"),
    "cut form": (form(cut=500), "cut short in part 1"),
    "Latin-1 form": ({**form(), "body": form()["body"].replace(b"hall", b"h\xe4ll")}, "UTF-8"),
    "bare picture": ({"body": JPEG}, "-F"),
    "compressed": ({"body": b"\x1f\x8b", "headers": {"Content-Encoding": "gzip"}}, "gzip"),
    "two robots": ({"json": {"robot": "a", "frames": [GOOD]}, "params": {"robot": "b"}}, "robot"),
}

CALLS = [
    ("GET", "/vectors?limt=3", None, '"limt"'),
    ("GET", "/vectors?limit=0", None, "limit"),
    ("GET", "/vectors?after=first", None, "after"),
    ("GET", "/vectors?place=a&place=b", None, "twice"),
    ("GET", "/vectors?place=%FF", None, "UTF-8"),
    ("GET", "/vectors/first", None, "first"),
    ("GET", "/batches?state=done", None, "learned"),
    ("DELETE", "/places/kitchen%00s", None, "NUL"),
    ("DELETE", "/places/kitchen", {"dry_run": True}, '"dry_run"'),
    ("DELETE", "/places/kitchen?dry_run=perhaps", None, "dry_run"),
    ("PATCH", "/places/kitchen", {}, '"name"'),
    ("PATCH", "/vectors/1", {"place": None}, '"place"'),
    ("PATCH", "", {"max_vector": 100}, "max_vector"),
    ("PATCH", "", {"max_vectors": -1}, "max_vectors"),
    ("PATCH", "", {"review": True, "C": [1]}, '"C"'),
    ("POST", "/rollback", {}, "version"),
    ("POST", "/rollback", {"version": 0, "dry_run": "yes"}, "dry_run"),
    ("POST", "/retractions", {"robot": "minnie"}, "since"),
    ("POST", "/corrections", {"match": {"place": "office"}}, '"place"'),
    ("POST", "/corrections", {"match": {"place": "office", "robot": None}, "place": None}, "robot"),
    ("POST", "/corrections", {"match": {"place": "office", "batch": 0}, "place": None}, "batch"),
    ("POST", "/corrections", {"match": {"polygon": [[0, 0], [1, 1]]}, "place": None}, "polygon"),
    ("POST", "/predict", {"frames": [{"image": GOOD["image"]}, {"image": "AAAA"}]}, "frame 1"),
    ("POST", "/predict", {"frames": [{}] * 1001}, "1000"),
]


def refusal(environment, method, path, **request):
    before = environment.get(), environment.items("/batches")
    reply = environment.request(method, path, **request)
    assert 400 <= reply.status == reply.json["status"] < 500
    assert (environment.get(), environment.items("/batches")) == before
    return reply.json["detail"]


@pytest.mark.parametrize("case", FRAMES)
def test_one_bad_frame_refuses_its_batch_by_name(shared_taught, case):
    request, cause = FRAMES[case]
    detail = refusal(shared_taught, "POST", "/batches", **request)
    assert "frame 1" in detail and "bad.jpg" in detail and cause in detail


@pytest.mark.parametrize("case", BODIES)
def test_a_bad_body_is_refused_with_its_cause(shared_taught, case):
    request, cause = BODIES[case]
    assert cause in refusal(shared_taught, "POST", "/batches", **request)


@pytest.mark.parametrize("method, path, body, cause", CALLS)
def test_a_bad_call_is_refused_with_its_cause(shared_taught, method, path, body, cause):
    assert cause in refusal(shared_taught, method, path, json=body)


@pytest.mark.parametrize("name", ["a%20b", "%2E%2E", "a%2Fb", "caf%C3%A9", "a%0D%0Ab", "x" * 65])
def test_a_bad_name_creates_nothing(shared_daemon, name):
    before = shared_daemon.items("/v1/environments")
    assert "name" in shared_daemon.put(f"/v1/environments/{name}", expect=400)["detail"]
    assert shared_daemon.items("/v1/environments") == before
