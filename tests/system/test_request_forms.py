"""Requests as curl, browsers and Python really send them."""

import base64
import itertools
import json
import subprocess

import pytest

from harness import PATIENCE
from pictures import frames, picture

JPEG = picture("office", 50)
BASE64 = base64.b64encode(JPEG).decode()
NUMBERS = itertools.count()


@pytest.fixture
def curl(tmp_path):
    (tmp_path / "frame.jpg").write_bytes(JPEG)

    def run(*arguments):
        return json.loads(subprocess.run(
            ["curl", "-sS", "--noproxy", "*", *arguments], cwd=tmp_path, input=JPEG,
            capture_output=True, check=True, timeout=PATIENCE).stdout)
    return run


@pytest.fixture
def fresh(shared_daemon):
    return shared_daemon.create(f"fresh{next(NUMBERS)}")


@pytest.mark.parametrize("arguments", [
    ["--data-binary", "@frame.jpg"],
    ["--data-binary", "@frame.jpg", "-H", "Content-Type:"],
    ["--data-binary", "@frame.jpg", "-H", "Content-Type: image/png"],
    ["--data-binary", "@frame.jpg", "-H", "Content-Type: application/json"],
    ["--data-binary", "@frame.jpg", "-H", "Content-Type: multipart/form-data"],
    ["--data-binary", "@frame.jpg", "-H", "Transfer-Encoding: chunked"],
    ["--data-binary", "@frame.jpg", "-H", "Expect: 100-continue"],
    ["--data-binary", "@frame.jpg", "--http1.0"],
    ["--data-binary", "@frame.jpg", "--http2"],
    ["-X", "POST", "-T", "-"],
    ["-F", "image=@frame.jpg"],
    ["-F", "image=<frame.jpg"],
    ["-F", "image=@frame.jpg", "-H", "Content-Type: image/jpeg"],
    ["-d", json.dumps({"image": BASE64})],
], ids=lambda arguments: " ".join(arguments)[:70])
def test_curl_gets_the_same_answer_however_it_sends(shared_taught, curl, arguments):
    assert curl(*arguments, shared_taught.url + "/predict") == shared_taught.predict(JPEG)


@pytest.mark.parametrize("arguments, path, remedy", [
    (["-d", "@frame.jpg"], "/predict", "--data-binary"),
    (["-d", "@frame.jpg"], "/places/office/frames", "--data-binary"),
    (["--data-binary", "frame.jpg"], "/predict", "put @ before"),
    (["-F", "image=frame.jpg"], "/predict", "image=@frame.jpg"),
    (["-F", "office=frame.jpg"], "/batches", "office=@frame.jpg"),
    (["-F", "robot=minnie", "-F", "office=@frame.jpg"], "/batches", "?robot=minnie"),
    (["-F", "place=office", "-F", "image=@frame.jpg"], "/batches", "office=@frame.jpg"),
    (["-F", "office=@frame.jpg,frame.jpg"], "/batches", "several files"),
    (["-F", "explain=true", "-F", "image=@frame.jpg"], "/predict", "?explain=true"),
    (["-d", "office=@frame.jpg"], "/batches", "-F"),
    (["-X", "PATCH", "-d", "review=true"], "", "JSON"),
])
def test_a_slip_with_curl_is_named(shared_taught, curl, arguments, path, remedy):
    problem = curl(*arguments, shared_taught.url + path)
    assert problem["status"] == 400 and remedy in problem["detail"]


@pytest.mark.parametrize("text", [
    json.dumps({"image": "data:image/jpeg;base64," + BASE64}),
    json.dumps({"image": base64.encodebytes(JPEG).decode()}),
    json.dumps({"image": base64.encodebytes(JPEG).decode().replace("\n", "\r\n")}),
    json.dumps({"image": base64.urlsafe_b64encode(JPEG).decode().rstrip("=")}),
    json.dumps({"image": BASE64}).replace("/", "\\/"),
    json.dumps({"name": 'a \\"image": "b\\', "image": BASE64, "pose": None}, indent=2),
    json.dumps({"name": "image", "image": BASE64}),
    "\ufeff\r\n" + json.dumps({"image": BASE64}, separators=(",", " : ")),
], ids=["data URL", "wrapped", "CRLF", "for URLs", "escaped", "quotes", "name", "BOM"])
def test_json_gets_the_same_answer_however_it_is_written(shared_taught, text):
    assert shared_taught.post("/predict", text.encode()) == shared_taught.predict(JPEG)


@pytest.mark.parametrize("options", [[], ["--form-escape"]])
def test_curl_keeps_odd_names_in_a_form(fresh, curl, options):
    place = 'Zoë\'s "den"; a\\b'
    curl(*options, "-F", f'{place}=@frame.jpg;filename="one; two.jpg"', fresh.url + "/batches")
    assert [(v["place"], v["name"]) for v in fresh.items("/vectors")] == [(place, "one; two.jpg")]


DISPOSITION = b'Content-Disposition: form-data; name="K\xc3\xbcche"; filename="k.jpg"'
PART = b"--b\r\n" + DISPOSITION + b"\r\nContent-Type: image/jpeg\r\n\r\n" + JPEG + b"\r\n"
UNFILLED = b'--b\r\nContent-Disposition: form-data; name="x"; filename=""\r\n\r\n\r\n'
FORM = "multipart/form-data; boundary=b"


@pytest.mark.parametrize("content_type, body", [
    (FORM, PART + b"--b--"),
    ("multipart/form-data", PART + b"--b--\r\n"),
    ('Multipart/Form-Data; charset=utf-8; boundary="b"', b"Before\r\n" + PART + b"--b--\r\nAfter"),
    (FORM, b"--b\n" + DISPOSITION.replace(b"Content-D", b"content-d") + b"\n\n" + JPEG
     + b"\n--b--\n"),
    (FORM, UNFILLED + PART + b"--b-- \r\n"),
    (FORM, PART + b"--bx is padding after the picture\r\n--b--\r\n"),
    (FORM, b"--b\r\nContent-Disposition: form-data; filename=k.jpg; name*=utf-8''K%C3%BCche\r\n\r\n"
     + JPEG + b"\r\n--b--\r\n"),
], ids=["no last line end", "no boundary", "preamble", "LF", "unfilled", "lookalike", "RFC 8187"])
def test_a_form_is_read_however_it_is_written(fresh, content_type, body):
    fresh.post("/batches", body, headers={"Content-Type": content_type}, expect=201)
    assert [(v["place"], v["name"]) for v in fresh.items("/vectors")] == [("Küche", "k.jpg")]


def test_a_time_is_the_same_however_it_is_written(fresh):
    for place, time in [("hall", 1798884000), ("lab", "1798884000"),
                        ("store", "2027-01-02 11:00:00+01:00")]:
        fresh.teach(frames([place], [0], time=time))
    fresh.post("/places/office/frames?time=2027-01-02T11:00:00+01:00", JPEG)
    fresh.post("/flush")
    assert [v["time"] for v in fresh.items("/vectors")] == ["2027-01-02T10:00:00Z"] * 4


@pytest.mark.parametrize("chunked", [False, True])
def test_a_form_too_large_for_memory_is_read_whole(fresh, chunked):
    pieces = [PART[:-2], *[bytes(1 << 20)] * 34, b"\r\n", PART.replace(b"K\xc3\xbcche", b"hall")
              .replace(JPEG, picture("hall")), b"--b--\r\n"]
    batch = fresh.post("/batches", iter(pieces) if chunked else b"".join(pieces),
                       headers={"Content-Type": FORM})
    assert {place["name"] for place in batch["places"]} == {"Küche", "hall"}
    assert not list((fresh.daemon.data / "spool").iterdir())
