"""Every way in, on small inputs and large."""

import json
import statistics
import subprocess

import cv2
import numpy
import topos

from cli import Toposctl
from harness import Daemon, program
from tasks import FLOORS, GARDENS, TOWER, decode, read_manifest
from timing import Connection, as_form, images_of, median_ms, seconds, taught

VECTOR_LENGTH = 768


def through_http(environment, task):
    connection = Connection(environment)
    return (connection.teach(task.batches).ms / 1000,
            seconds(connection.predict, images_of(task.questions)))


def through_python(environment, task):
    batches = [[(frame.place, frame.image) for frame in batch] for batch in task.batches]
    with topos.Client(environment.daemon.url) as client:
        site = client.environment(environment.name)
        return (seconds(lambda: [site.teach(batch) for batch in batches]),
                seconds(lambda: [site.predict(frame.image) for frame in task.questions]))


def through_toposctl(environment, task):
    toposctl = Toposctl(environment.daemon.url)
    return (seconds(toposctl, "teach", environment.name, task.train, "--batches", task.steps),
            seconds(toposctl, "test", environment.name, task.test))


def through_eval(environment, task):
    """It reports only the whole run."""
    command = [program("topos-eval"), "run", task.train, "--test", task.test, "--batches",
               str(task.steps), "--features", "paper", "--quiet"]
    return seconds(subprocess.run, command, check=True, stdout=subprocess.DEVNULL), None


CLIENTS = {"http.client": through_http, "Python": through_python, "toposctl": through_toposctl,
           "topos-eval": through_eval}


def clients(report, folder):
    """Teaching a set and asking all its test frames through each client, with paper features.
    Programs pay for starting and for reading the files. The ratio is of both jobs together."""
    report.table("set", "client", "teach, s", "ask, ms a frame", "both, s", "ratio")
    with Daemon(folder) as daemon:
        for task in (GARDENS, FLOORS, TOWER):
            count = len(task.questions)
            baseline = task.baseline["teach_s"] + count * task.baseline["predict_median_ms"] / 1000
            for name, client in CLIENTS.items():
                environment = daemon.create(f"{task.name}-{client.__name__}", features="paper")
                teaching, asking = client(environment, task)
                both = teaching + (asking or 0)
                parts = (teaching, 1000 * asking / count) if asking else ("", "")
                report.row(task.name, name, *parts, both, baseline / both)
        picture = FLOORS.test.parent / FLOORS.questions[0].name
        once = median_ms(Toposctl(daemon.url), "predict", "floors-through_toposctl", picture)
        report.line(f"toposctl predict on one picture takes {once:.1f} ms from start to end.")


def ways_to_ask(connection):
    frames = FLOORS.questions[:200]
    images = images_of(frames)
    pixels = [decode(image) for image in images]
    height, width, _ = pixels[0].shape
    raw = f"?width={width}&height={height}&encoding="
    greys = [cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY).tobytes() for frame in pixels]
    form = as_form(frames)
    return {
        "predict a JPEG": connection.predict(images).ms,
        "with tracking": connection.predict(images, "?robot=minnie").ms,
        "with an explanation": connection.predict(images, "?explain=true").ms,
        "raw bgr8": connection.predict([frame.tobytes() for frame in pixels], raw + "bgr8").ms,
        "raw mono8": connection.predict(greys, raw + "mono8").ms,
        "200 in one call": connection.predict([form["body"]] * 3, "", form["headers"]).ms / 200,
        "teach one, durably": statistics.median(
            connection.post(f"/places/{frame.place}/frames?robot=minnie", frame.image).ms
            for frame in frames),
    }


def embeddings(random, centres, count):
    """Simulated: each place is a cloud about its centre."""
    places = numpy.arange(count) % len(centres)
    vectors = centres[places] + random.normal(size=(count, VECTOR_LENGTH))
    return [{"place": str(place), "vector": vector.round(5).tolist()}
            for place, vector in zip(places, vectors)]


def other_features(report, daemon):
    report.table("features", "frames taught", "teach, s", "vectors", "predict, ms")

    def row(features, frames, questions, write, headers=None):
        connection = Connection(daemon.create(features, features=features))
        teach = connection.teach([frames[k::5] for k in range(5)], write)
        report.row(features, len(frames), teach.ms / 1000, teach.json["support_vectors"],
                   connection.predict(questions, "", headers).ms)

    row("sift", read_manifest(FLOORS.train)[::5], images_of(FLOORS.questions[::10]), as_form)
    random = numpy.random.default_rng(1)
    centres = random.normal(size=(10, VECTOR_LENGTH))
    headers = {"Content-Type": "application/json"}
    row("vector", embeddings(random, centres, 1000),
        [json.dumps({"vector": frame["vector"]}) for frame in embeddings(random, centres, 200)],
        lambda frames: {"body": json.dumps({"frames": frames}), "headers": headers}, headers)


def requests(report, folder):
    """The other kinds of request, on floors, in ms a frame; then SIFT on every fifth frame of
    floors, and simulated client vectors of 768 numbers."""
    with Daemon(folder) as daemon:
        paper, robust = (
            ways_to_ask(Connection(taught(daemon, features, FLOORS.batches, features=features)))
            for features in ("paper", "robust"))
        report.table("request", "paper", "robust")
        for name in paper:
            report.row(name, paper[name], robust[name])
        other_features(report, daemon)
