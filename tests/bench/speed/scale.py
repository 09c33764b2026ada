"""Ten times the usual size, with default settings. Each table is a curve."""

import functools
import statistics
import time
from collections import defaultdict

import cv2
import numpy

from harness import Daemon, Environment, Frame
from tasks import FLOORS, TOWER, decode, decode_only_ms, encode, read_manifest
from timing import Connection, images_of, median_ms, resident_mb, seconds, taught

STEPS, STEP_FRAMES = 50, 1000
CHECKPOINTS = (1, 2, 5, 10, 20, 35, 50)
LEVEL_TARGET = 1.25  # the last ten steps' time over that of the first ten at the budget


@functools.cache
def hundred_places():
    """Each of tower's 25 floors, cut into four stretches of its walk."""
    floors = defaultdict(list)
    for frame in read_manifest(TOWER.train):
        floors[frame.place].append(decode(frame.image, cv2.IMREAD_REDUCED_COLOR_2))
    return [(f"{floor}-{part}", walk[part * len(walk) // 4:(part + 1) * len(walk) // 4])
            for floor, walk in floors.items() for part in range(4)]


def views(count, seed):
    """Random crops of the hundred places, so that no two frames are the same."""
    random, places, frames = numpy.random.default_rng(seed), hundred_places(), []
    for index in range(count):
        place, walk = places[index * len(places) // count]
        pixels = walk[random.integers(len(walk))]
        whole = numpy.array(pixels.shape[:2])
        size = (whole * random.uniform(0.35, 1)).astype(int)
        top, left = random.integers(0, whole - size + 1)
        crop = pixels[top:top + size[0], left:left + size[1]]
        frames.append(Frame(place, f"{seed}-{index}.jpg", encode(crop, pixels.shape[1::-1])))
    return frames


def time_operations(environment, last_batch):
    """In ms, but for the export's size. The model is left as it was found."""
    def call(method, path="", **options):
        return environment.call(method, path, check=False, **options)

    version = call("GET")["version"]
    times = [median_ms(call, "GET", path) for path in ("", "/vectors", "/batches")]
    times.append(1000 * seconds(call, "DELETE", f"/batches/{last_batch}"))
    times.append(1000 * seconds(call, "POST", "/rollback", json={"version": version}))
    start = time.perf_counter()
    size = len(call("GET", "/export", params={"history": False}))
    return *times, 1000 * (time.perf_counter() - start), size / 2**20


def time_start(daemon, environment):
    """In ms, until it has answered a prediction."""
    daemon.stop()
    return 1000 * seconds(lambda: daemon.start() and
                          Connection(environment).predict([FLOORS.questions[0].image]))


def growth(report, folder):
    """100 places and 50,000 frames (crops of tower) in batches of 1,000, under the default budget
    of 5,000 vectors. Each checkpoint ends with a restart, so the batch after it is left out of
    the medians: it has to measure all distances again."""
    questions = images_of(views(200, 0))
    steps, operations = {}, []
    report.table("frames taught", "vectors", "batch, s", "predict, ms", "peak resident MB",
                 "folder MB")
    with Daemon(folder) as daemon:
        site = daemon.create("site")
        for number in range(1, STEPS + 1):
            batch = views(STEP_FRAMES, number)
            step = Connection(site).teach([batch])
            if number - 1 not in CHECKPOINTS:
                steps[number] = step.ms / 1000
            if number in CHECKPOINTS:
                stored = sum(p.stat().st_size for p in daemon.data.rglob("*") if p.is_file())
                sizes = number * STEP_FRAMES, step.json["support_vectors"]
                report.row(*sizes, step.ms / 1000, Connection(site).predict(questions).ms,
                           resident_mb(daemon, "VmHWM"), stored / 2**20)
                operations.append((*sizes, *time_operations(site, step.json["id"]),
                                   time_start(daemon, site)))
    early, late = (statistics.median(steps[n] for n in range(first, first + 10) if n in steps)
                   for first in (11, STEPS - 9))
    report.line(f"The median batch takes {early:.2f} s from 10,000 to 20,000 frames and "
                f"{late:.2f} s over the last 10,000: a factor of "
                f"{report.at_most(late / early, LEVEL_TARGET)}. Other operations, in ms:")
    report.table("frames taught", "vectors", "statistics", "a page of vectors", "the history",
                 "retract the last batch", "roll back", "export", "its MB", "start-up")
    for row in operations:
        report.row(*row)


def large_batches(report, folder):
    """One batch of the same hundred places, into a new environment."""
    report.table("frames", "vectors", "s", "ms a frame", "peak resident MB")
    for count in (1000, 2500, 5000, 10000):
        batch = views(count, count)
        with Daemon(folder / str(count)) as daemon:
            step = Connection(daemon.create()).teach([batch])
            report.row(count, step.json["support_vectors"], step.ms / 1000, step.ms / count,
                       resident_mb(daemon, "VmHWM"))


def environments(report, folder):
    """Copies of the floors model in one daemon."""
    report.table("environments", "start-up, ms", "list them, ms", "metrics, ms",
                 "predict in turn, ms", "resident MB")
    with Daemon(folder) as daemon:
        sites = [taught(daemon, "site0", FLOORS.batches)]
        export = sites[0].get("/export", params={"history": False})
        for count in (1, 10, 30, 100):
            while len(sites) < count:
                sites.append(Environment(daemon, f"site{len(sites)}"))
                sites[-1].post("/import", export)
            start = time_start(daemon, sites[-1])
            connections = [Connection(site) for site in sites]
            predict = statistics.median(connections[i % count].post("/predict", frame.image).ms
                                        for i, frame in enumerate(FLOORS.questions))
            report.row(count, start, median_ms(daemon.get, "/v1/environments", check=False),
                       median_ms(daemon.get, "/metrics", check=False), predict, resident_mb(daemon))


def photos(report, folder):
    """20 frames of tower, enlarged and given a camera's grain."""
    report.table("megapixels", "KB", "decode only, ms", "predict, ms", "teach, ms a frame",
                 "peak resident MB")
    for width, height in [(640, 480), (1280, 960), (2048, 1536), (4000, 3000)]:
        grain = numpy.random.default_rng(1).integers(0, 12, (height, width, 3), numpy.uint8)
        frames = [frame._replace(image=encode(
            cv2.add(cv2.resize(decode(frame.image), (width, height)), grain), (width, height)))
            for frame in TOWER.questions[:40:2]]
        images = images_of(frames)
        with Daemon(folder / str(width)) as daemon:
            connection = Connection(daemon.create())
            teach = connection.teach([frames])
            report.row(width * height / 1e6, len(images[0]) // 1024, decode_only_ms(images),
                       connection.predict(images).ms, teach.ms / len(frames),
                       resident_mb(daemon, "VmHWM"))
