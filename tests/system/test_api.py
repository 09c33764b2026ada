"""The API's core: environments, teaching, asking and looking."""

import io
import re

import numpy
import pytest
from PIL import Image

import pictures
from contract import DOCUMENT, METHODS, ROOT
from harness import Environment, multipart, quote, wait_until
from pictures import PLACES, frame, frames, picture


def test_a_taught_environment_names_the_place_of_a_new_view(shared_taught):
    for place in PLACES[:3]:
        answer = shared_taught.predict(picture(place, 50))
        chances = [candidate["probability"] for candidate in answer["candidates"]]
        assert answer["place"] == answer["candidates"][0]["place"] == place
        assert answer["confidence"] == chances[0] and chances == sorted(chances, reverse=True)
        assert sum(chances) == pytest.approx(1)


def test_an_untaught_environment_and_a_black_frame_get_no_place(shared_daemon, shared_taught):
    answer = shared_daemon.create("empty").predict(picture("kitchen"))
    assert (answer["place"], answer["candidates"]) == (None, [])
    answer = shared_taught.predict(pictures.black())
    assert (answer["place"], answer["blank"]) == (None, True)


def test_creating_again_is_harmless_unless_the_settings_differ(shared_daemon):
    settings = {"features": "paper", "C": 0.1, "max_vectors": 300, "thumbnails": False}
    lab = shared_daemon.create("again", **settings)
    shown = lab.put(json=settings, expect=200)
    assert shown.items() >= settings.items() and shown["gamma"] == "auto"
    assert "features" in lab.put(json={"features": "sift"}, expect=409)["detail"]
    assert lab.patch(json={"C": "auto"})["C"] == "auto"
    lab.delete(expect=204)
    lab.get(expect=404)


def test_polling_costs_no_body_until_something_changes(shared_daemon):
    lab = shared_daemon.create("polled")
    known = {"If-None-Match": lab.request("GET").headers["ETag"]}
    assert lab.get(headers=known, expect=304) == b""
    lab.teach(frames(views=[0]))
    assert lab.get(headers=known, expect=200)["frames_taught"] == 3


def test_a_vector_shows_where_it_came_from(shared_daemon):
    lab = shared_daemon.create("origin")
    told = {"time": "2027-01-02T10:00:00Z", "pose": {"x": 1.5, "y": 0.2, "theta": 3.1}}
    reply = lab.request("POST", "/batches", json={
        "robot": "minnie", "sequence": "cloudy1", "frames": frames(views=[0], **told)})
    assert shared_daemon.get(reply.headers["Location"]) == reply.json
    [vector] = lab.items("/vectors", place="office")
    assert vector.items() >= {"batch": reply.json["id"], "robot": "minnie", "sequence": "cloudy1",
                              "name": "office-0.jpg", **told}.items()
    assert lab.get(f"/vectors/{vector['id']}") == vector
    assert Image.open(io.BytesIO(lab.get(f"/vectors/{vector['id']}/thumbnail"))).format == "JPEG"
    assert lab.items("/origins") == [{"batch": reply.json["id"], "vectors": 3}]
    assert lab.items("/vectors", robot="dumbo") == []


def test_a_form_and_json_teach_the_same_model(shared_daemon, shared_taught):
    lab = shared_daemon.create("form")
    lab.post("/batches", expect=201, **multipart(
        (place, "f.jpg", picture(place, view)) for place in PLACES[:3] for view in range(6)))
    assert lab.predict(picture("office", 50)) == shared_taught.predict(picture("office", 50))


def test_a_queued_batch_is_learned_once_however_often_it_is_sent(shared_daemon):
    lab = shared_daemon.create("queued")
    headers = {"Prefer": "respond-async", "Idempotency-Key": "monday"}
    sent = [lab.post("/batches", json={"frames": frames()}, headers=headers, expect=202)["id"]
            for _ in range(2)]
    wait_until(lambda: lab.get(f"/batches/{sent[0]}")["state"] == "learned")
    assert sent[0] == sent[1] and lab.get()["frames_taught"] == 18
    lab.post("/batches", json={"frames": frames(views=[9])}, headers=headers, expect=422)


def test_streamed_frames_keep_their_provenance_and_any_place_name(shared_daemon):
    lab, place = shared_daemon.create("streamed"), "Küche 1/2 + 100% <b>?"
    lab.post(f"/places/{quote(place)}/frames", picture("kitchen"), expect=202, params={
        "robot": "r&d 1", "name": "k.jpg", "time": 1800000000.5, "x": 1, "y": -2})
    assert lab.post("/flush")["items"][0]["frames"] == 1
    [vector] = lab.items("/vectors")
    assert vector.items() >= {"place": place, "robot": "r&d 1", "name": "k.jpg",
                              "time": "2027-01-15T08:00:00.500000Z",
                              "pose": {"x": 1, "y": -2, "theta": 0}}.items()


def test_many_frames_in_one_call_get_the_answers_of_single_calls(shared_taught):
    single = [shared_taught.predict(picture(place, 50)) for place in PLACES[:3]]
    listed = [{"image": frame(place, 50)["image"]} for place in PLACES[:3]]
    form = multipart(("file", "f.jpg", picture(place, 50)) for place in PLACES[:3])
    assert shared_taught.post("/predict", json={"frames": listed})["items"] == single
    assert shared_taught.post("/predict", **form)["items"] == single


def test_raw_pixels_get_the_answer_of_the_same_picture_in_a_file(shared_taught):
    rgb = numpy.array(pictures.pixels("office", 50))
    rgb[0, 0] = ord("{")  # pixels may begin as JSON does
    expected = shared_taught.predict(pictures.encode(Image.fromarray(rgb), "PNG"))
    size = {"width": pictures.WIDTH, "height": pictures.HEIGHT}
    padded = numpy.pad(rgb[..., ::-1].reshape(pictures.HEIGHT, -1), ((0, 0), (0, 32)))
    assert shared_taught.predict(rgb.tobytes(), encoding="rgb8", **size) == expected
    assert shared_taught.predict(padded.tobytes(), encoding="bgr8", stride=512, **size) == expected


def test_a_robots_own_vectors_are_learned(shared_daemon):
    lab = shared_daemon.create("vectors", features="vector")
    lab.teach([{"place": "east", "vector": [1, 0.1, 0]}, {"place": "north", "vector": [0, 1, 0.1]}])
    assert lab.post("/predict", json={"vector": [0, 1, 0.11]})["candidates"][0]["place"] == "north"


def test_an_explanation_gives_the_vectors_of_winner_and_runner_up(shared_taught):
    answer = shared_taught.predict(picture("office", 50), explain=True)
    assert [part["place"] for part in answer["explanation"]] == \
        [candidate["place"] for candidate in answer["candidates"][:2]]
    assert answer["explanation"][0]["vectors"][0]["name"].startswith("office")


def test_a_prediction_reports_its_stages(shared_taught):
    timing = shared_taught.request("POST", "/predict", picture("office")).headers["Server-Timing"]
    assert {"decode", "describe"} <= set(re.findall(r"(\w+);dur=\d+\.\d{3}", timing))


def test_pages_cover_a_list_exactly(shared_daemon):
    lab = shared_daemon.create("paged", method="batch")
    for view in range(3):
        lab.teach(frames(views=[view]))
        lab.predict(picture("office"), robot=f"robot {view}")
        shared_daemon.create(f"paged-{view}")
    for path in ("/batches", "/versions", "/vectors", "/origins", "/robots"):
        whole = lab.items(path)
        assert len(whole) >= 2 and lab.items(path, limit=1) == lab.items(path, limit=2) == whole
        assert lab.get(path, params={"limit": len(whole)})["next"] is None
    assert lab.items("/batches", order="newest", limit=2) == lab.items("/batches")[::-1]
    assert shared_daemon.items("/v1/environments", limit=2) == \
        shared_daemon.items("/v1/environments")


def test_an_unknown_method_is_told_the_known_ones(shared_taught):
    reply = shared_taught.request("PUT", "/batches")
    assert reply.status == 405
    assert set(reply.headers["Allow"].split(", ")) == {"GET", "HEAD", "POST"}
    reply = shared_taught.request("HEAD")
    assert (reply.status, reply.body) == (200, b"") and int(reply.headers["Content-Length"])


def test_only_put_creates_an_environment(shared_daemon):
    mistyped = Environment(shared_daemon, "labb")
    assert "labb" in mistyped.post("/batches", json={"frames": frames()}, expect=404)["detail"]
    mistyped.get(expect=404)


def test_the_dashboard_is_served_under_a_strict_policy(shared_daemon):
    reply = shared_daemon.request("GET", "/")
    policy = reply.headers["Content-Security-Policy"]
    assert reply.headers["Content-Type"].startswith("text/html") and b"Topos" in reply.body
    assert "default-src 'none'" in policy and "unsafe" not in policy
    shared_daemon.get("/dashboard/..%2Ftokens.db", expect=404)


def test_openapi_has_the_routes_roles_and_parameters_of_the_route_table():
    source = (ROOT / "src/http/routes.c").read_text()
    for name, text in re.findall(r'#define (\w+) (".*")', source):
        source = re.sub(rf"\b{name}\b", text, source)
    source = re.sub(r'"\s+"', "", source)
    table = {}
    for method, path, role, rest in re.findall(r'\{"(\w+)",\s+"(\S+)",\s+ROLE_(\w+),(.*?)\},',
                                               source, re.DOTALL):
        parameters = re.search(r'\.parameters =\s+"(.*?)"', rest)
        if "get_dashboard" not in rest:
            table[method, path] = role.lower(), set(parameters[1].split() if parameters else ())
    assert table == {
        (method.upper(), path): (item[method]["x-role"], {
            parameter["name"] for parameter in item[method].get("parameters", ())
            if parameter["in"] == "query"})
        for path, item in DOCUMENT["paths"].items() for method in METHODS if method in item}


def test_openapi_has_every_setting_with_its_default(shared_taught):
    shown = shared_taught.get()
    for name, schema in DOCUMENT["components"]["schemas"]["Settings"]["properties"].items():
        assert shown[name] == schema["default"], name
