"""The Python client: what it takes, and what it gives back."""

import datetime
import os
import re
import shutil
import subprocess
import sys

import numpy
import pytest

import pictures
import topos
from cli import write_folder
from contract import ROOT
from pictures import picture

PLACES = pictures.PLACES[:3]


def connect(environment, **options):
    return topos.Client(environment.daemon.url, **options).environment(environment.name)


def lessons(views=range(6)):
    return [(place, picture(place, view)) for view in views for place in PLACES]


def test_every_form_of_one_picture_gets_the_same_answer(shared_taught, tmp_path):
    lab, bgr = connect(shared_taught, channels="rgb"), connect(shared_taught, channels="bgr")
    png, rgb = picture("office", 20, "PNG"), numpy.asarray(pictures.pixels("office", 20))
    (tmp_path / "a.png").write_bytes(png)
    padded = numpy.pad(rgb, ((0, 0), (0, 5), (0, 0)))
    forms = [png, bytearray(png), tmp_path / "a.png", str(tmp_path / "a.png"),
             numpy.frombuffer(png, numpy.uint8), rgb, padded[:, :160], numpy.asfortranarray(rgb),
             numpy.dstack([rgb, rgb[..., 0]]),
             topos.Pixels(padded.tobytes(), "rgb8", 160, 120, 495)]
    expected = shared_taught.predict(png)
    assert expected["place"] == "office"
    assert [lab.predict(form).json for form in forms] == [expected] * len(forms)
    assert [each.json for each in lab.predict_many(forms)] == [expected] * len(forms)
    assert bgr.predict(rgb[..., ::-1]).json == expected != bgr.predict(rgb).json

    grey = pictures.pixels("office", 20).convert("L")
    assert lab.predict(numpy.asarray(grey)).json == shared_taught.predict(
        pictures.encode(grey, "PNG"))


@pytest.mark.parametrize("image, error, words", [
    (numpy.zeros((120, 160, 3), numpy.uint8), ValueError, 'channels="bgr"'),
    (numpy.zeros((120, 160)), ValueError, "float64"),
    (numpy.zeros((3, 120, 160), numpy.uint8), ValueError, "shape (3, 120, 160)"),
    ([1, float("nan")], ValueError, "Out of range"),
    (None, TypeError, "not NoneType"),
    ("missing.jpg", FileNotFoundError, "missing.jpg"),
])
def test_what_cannot_be_sent_is_explained(shared_taught, image, error, words):
    with pytest.raises(error, match=re.escape(words)):
        connect(shared_taught).predict(image)


def test_a_prediction_is_typed_tracked_and_explained(shared_taught):
    answer = connect(shared_taught).predict(picture("kitchen", 20), robot="a&b c", explain=True,
                                            time=datetime.datetime.now())
    assert answer.place == answer.tracked.place == answer.candidates[0].place == "kitchen"
    assert answer.confidence > answer.candidates[1].probability and answer.version == 1
    assert answer.json["explanation"][0]["place"] == "kitchen"
    assert [robot["robot"] for robot in shared_taught.items("/robots")] == ["a&b c"]


def test_provenance_arrives_from_batches_and_single_frames(lab):
    client, odd = connect(lab), 'büro/2 "east"?#%20'
    when = datetime.datetime(2027, 1, 2, 10, tzinfo=datetime.timezone.utc)
    pose = numpy.array([1, 2, 0.5], numpy.float32)
    [batch] = client.teach([topos.Frame("hall", picture("hall"), "h", when, pose)], robot="r")
    assert (batch.state, batch.version, batch.frames) == ("learned", 1, 1)
    single = topos.Frame(odd, picture("office"), "o", when.timestamp(), (1, 2, 0.5))
    assert client.teach_frame(single, robot="r")
    assert client.teach_frame(topos.Frame(odd, pictures.black()), robot="r") is None
    assert [batch.frames for batch in client.flush("r")] == [1]
    vectors = list(client.items("/vectors", limit=1))
    assert [(v["place"], v["name"]) for v in vectors] == [("hall", "h"), (odd, "o")]
    for vector in vectors:
        assert vector["pose"] == {"x": 1, "y": 2, "theta": 0.5} and vector["robot"] == "r"
        assert vector["time"].startswith("2027-01-02T10:00:00")


def test_vectors_are_taught_and_asked_past_the_limit_of_one_call(daemon):
    lab = topos.Client(daemon.url).create("net", features="vector")
    random, centres = numpy.random.default_rng(1), numpy.eye(3, 8)
    near = [(centres[i % 3] + random.normal(0, 0.05, 8)).astype("float32") for i in range(1031)]
    [queued] = lab.teach([(PLACES[i % 3], near[i]) for i in range(30)], wait=False)
    assert lab.wait(queued).state == "learned"
    guesses = [answer.candidates[0].place for answer in lab.predict_many(near[30:])]
    assert guesses == [PLACES[i % 3] for i in range(1001)]
    assert lab.predict([0, 1, 0, 0, 0, 0, 0, 0]).place == PLACES[1]


@pytest.mark.parametrize("limit", [{"max_batch_frames": 5}, {"max_body_mb": 1}])
def test_a_set_is_split_under_a_servers_lower_limits(daemons, limit):
    lab = connect(daemons(limit).create(), channels="rgb")
    frames = [(place, numpy.asarray(pictures.pixels(place, view, (320, 240))))
              for view in range(4) for place in PLACES]
    assert [batch.frames for batch in lab.teach(iter(frames))] == [3, 3, 3, 3]
    assert lab.show()["frames_taught"] == 12


def test_a_set_that_failed_midway_is_finished_with_the_same_key(lab, monkeypatch, tmp_path):
    monkeypatch.setattr(topos.client, "PART_LESSONS", 6)
    client, file = connect(lab), tmp_path / "last.jpg"
    frames = [*lessons(), ("office", file)]
    file.write_bytes(b"no picture\n\0")
    with pytest.raises(topos.Refused, match=r"from frame 18, frame 0 \(last.jpg\)") as refusal:
        client.teach(frames, key="tour")
    assert [batch.frames for batch in refusal.value.batches] == [6, 6, 6]
    file.write_bytes(picture("office", 9))
    assert [batch.id for batch in client.teach(frames, key="tour")] == [1, 2, 3, 4]
    assert lab.get()["frames_taught"] == 19


def test_only_the_first_batch_of_a_set_replaces_a_place(taught, monkeypatch):
    monkeypatch.setattr(topos.client, "PART_LESSONS", 3)
    new_look = [("office", picture("hall", view)) for view in range(6)]
    connect(taught).teach(new_look, replace="office")
    kept = {vector["batch"] for vector in taught.items("/vectors", place="office")}
    assert 1 not in kept and 2 in kept


@pytest.mark.parametrize("frames", [("wc", "1.jpg"), {"kitchen": ["1.jpg"]}, ["1.jpg"]])
def test_frames_that_are_not_in_pairs_are_named(lab, frames):
    with pytest.raises(TypeError, match="pairs"):
        connect(lab).teach(frames)


def test_any_other_call_can_be_made(taught):
    lab = connect(taught)
    vector = next(lab.items("/vectors", place="office"))
    assert lab.request("GET", f"/vectors/{vector['id']}/thumbnail").startswith(b"\xff\xd8")
    assert lab.request("DELETE", "/places/office", dry_run=True)["dry_run"]
    exported = lab.request("GET", "/export")
    assert taught.daemon.post("/v1/environments/copy/import", exported)["frames_taught"] == 18
    assert lab.client.request("GET", "/v1/backup")[257:262] == b"ustar"
    lab.request("DELETE")
    assert [each["name"] for each in lab.client.items("/v1/environments")] == ["copy"]


def test_installed_offline_with_pip_it_runs_the_manuals_examples(daemon, tmp_path):
    source = shutil.copytree(ROOT / "clients/python", tmp_path / "source")
    for path in (source, *source.rglob("*")):
        path.chmod(0o700)  # distcheck makes the tree read-only
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-index", "--no-cache-dir",
                    "--no-build-isolation", "--target", tmp_path / "installed", source], check=True)
    assert (tmp_path / "installed/topos/py.typed").exists()

    write_folder(tmp_path / "pictures")
    (tmp_path / "frame.jpg").write_bytes(picture("kitchen", 20))
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)
    # -S leaves out the system's packages, and so NumPy.
    said = subprocess.check_output(
        [sys.executable, "-S", "-c", "".join(examples)], cwd=tmp_path, text=True,
        env={**os.environ, "PYTHONPATH": str(tmp_path / "installed"), "TOPOS_URL": daemon.url})
    assert said.startswith("kitchen ") and "in the kitchen" in said
