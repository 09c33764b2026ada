"""One connection beside the baseline: teaching a task whole, then asking each test frame."""

import statistics
import subprocess
from collections import namedtuple
from pathlib import Path

from harness import Daemon, Frame, program
from tasks import (FLOORS, GARDENS, TOWER, Task, decode, decode_only_ms, encode,
                   read_manifest, write_manifest)
from timing import Connection, Socket, as_form, as_json, images_of, seconds

# (task, features) -> how many times the baseline's speed, to predict and to teach
TARGETS = {(FLOORS, "paper"): (6, 4), (FLOORS, "robust"): (2, 1.4),
           (TOWER, "paper"): (5, 4), (TOWER, "robust"): (2, 1.4),
           (GARDENS, "paper"): (2.5, 2.5), (GARDENS, "robust"): (1.4, 1.4)}
IMAGES_TARGET = 4
IMAGES = [(64, 32, ".png"), (160, 120, ".png"), (160, 120, ".jpg"), (320, 240, ".png"),
          (320, 240, ".jpg"), (640, 480, ".jpg")]
IMAGES_SEED = 8191
PREDICT_STAGES = ["decode", "describe", "distances", "decide"]
TEACH_STAGES = ["decode", "describe", "thumbnail", "distances", "decide", "solve", "reduce",
                "publish", "store"]

Result = namedtuple("Result", "teach predict socket_ms accuracy vectors")


def measure(folder, task, features, write=as_form, **variables):
    """Each measurement has a new daemon, so none gains from another's warm memory."""
    images = images_of(task.questions)
    with Daemon(folder, env=variables) as daemon:
        environment = daemon.create("bench", features=features)
        connection = Connection(environment)
        teach = connection.teach(task.batches, write)
        predict = connection.predict(images)
        socket = Socket(environment)
        socket_ms = 1000 * statistics.median(seconds(socket.predict, image) for image in images)
        environment.delete()
    right = [bool(reply["candidates"]) and reply["candidates"][0]["place"] == frame.place
             for reply, frame in zip(predict.json, task.questions)]
    return Result(teach, predict, socket_ms, 100.0 * statistics.mean(right),
                  teach.json["support_vectors"])


def predict_ratio(task, ms):
    return task.baseline["predict_median_ms"] / ms


def teach_ratio(task, result):
    return 1000 * task.baseline["teach_s"] / result.teach.ms


def print_stages(report, results):
    report.line("Median prediction by stage, in ms. The rest is HTTP, on both sides.")
    report.table("set", "features", *PREDICT_STAGES, "rest")
    for (task, features), result in results.items():
        stages = [float(result.predict.stages[name]) for name in PREDICT_STAGES]
        report.row(task.name, features, *stages, result.socket_ms - sum(stages))
    report.line("Teaching by stage, in ms. The first three are summed over the threads.")
    report.table("set", "features", *TEACH_STAGES)
    for (task, features), result in results.items():
        report.row(task.name, features, *(round(result.teach.stages[n]) for n in TEACH_STAGES))


def print_predictions(report, results):
    report.table("set", "features", "decode only, ms", "baseline, ms", "socket, ms", "ratio",
                 "http.client, ms", "ratio")
    for (task, features), result in results.items():
        ratio = predict_ratio(task, result.socket_ms)
        report.row(task.name, features, decode_only_ms(images_of(task.questions)),
                   task.baseline["predict_median_ms"], result.socket_ms,
                   report.at_least(ratio, TARGETS[task, features][0]), result.predict.ms,
                   predict_ratio(task, result.predict.ms))


def real_sets(report, folder):
    """The real sets. Ratios are multiples of the baseline's speed. Prediction is judged on a plain
    socket; http.client adds the time that Python takes to parse a reply's headers."""
    report.table("set", "features", "% right (baseline)", "vectors (baseline)", "baseline, s",
                 "teach forms, s", "ratio", "teach JSON, s", "ratio")
    results = {}
    for (task, features), (_, target) in TARGETS.items():
        baseline = task.baseline
        form = results[task, features] = measure(folder, task, features)
        json = measure(folder, task, features, as_json)
        report.row(task.name, features, f"{form.accuracy:.1f} ({baseline['accuracy']})",
                   f"{form.vectors:,} ({baseline['support_vectors']:,})", baseline["teach_s"],
                   form.teach.ms / 1000, report.at_least(teach_ratio(task, form), target),
                   json.teach.ms / 1000, report.at_least(teach_ratio(task, json), target))
    print_predictions(report, results)
    print_stages(report, results)


def film_building(folder):
    """Two tours, as lists of a frame and its pixels."""
    subprocess.run([program("topos-eval"), "simulate", folder, "--sequences", "tall_cloudy[12]",
                    "--frames", "400", "--width", "640", "--seed", str(IMAGES_SEED), "--quiet"],
                   check=True, stdout=subprocess.DEVNULL)
    return [[(frame.place, decode(frame.image))
             for frame in read_manifest(folder / f"tall_cloudy{run}.csv")] for run in (1, 2)]


def resaved_task(folder, tours, width, height, extension):
    name = f"{width}x{height}{extension}"
    manifests = [write_manifest(folder / f"{name}-{run}.csv",
                                [Frame(place, f"{run}-{index}-{name}",
                                       encode(pixels, (width, height), extension))
                                 for index, (place, pixels) in enumerate(tour)])
                 for run, tour in enumerate(tours)]
    return Task(name, *manifests, 5)


def other_images(report, folder):
    """Other sizes and formats, with paper features: 400 frames of the simulated building taught
    in five batches, and 400 of another tour asked."""
    tours = film_building(folder / "building")
    report.table("image", "decode only, ms", "baseline, ms", "predict, ms", "ratio",
                 "baseline, s", "teach, s", "ratio")
    ratios = []
    for form in IMAGES:
        task = resaved_task(folder, tours, *form)
        result = measure(folder, task, "paper")
        predict, teach = predict_ratio(task, result.socket_ms), teach_ratio(task, result)
        ratios.append((predict, teach))
        report.row(task.name, decode_only_ms(images_of(task.questions)),
                   task.baseline["predict_median_ms"], result.socket_ms, predict,
                   task.baseline["teach_s"], result.teach.ms / 1000, teach)
    predict, teach = (report.at_least(statistics.geometric_mean(column), IMAGES_TARGET)
                      for column in zip(*ratios))
    report.row("geometric mean", "", "", "", predict, "", "", teach)


def instruction_sets(report, folder):
    """Each instruction set that this processor has, alone (TOPOS_CPU), on floors."""
    flags = Path("/proc/cpuinfo").read_text().split()
    names = ["baseline"] + [name for name, flag in [("avx2", "avx2"), ("avx512", "avx512vl")]
                            if flag in flags]
    report.table("instructions", "features", "describe, ms", "distances, ms", "predict, ms",
                 "ratio", "teach, s", "ratio")
    for features in ("paper", "robust"):
        results = [measure(folder, FLOORS, features, TOPOS_CPU=name) for name in names]
        assert all(result.predict.json == results[0].predict.json for result in results)
        for name, result in zip(names, results):
            report.row(name, features, result.predict.stages["describe"],
                       result.predict.stages["distances"], result.socket_ms,
                       predict_ratio(FLOORS, result.socket_ms), result.teach.ms / 1000,
                       teach_ratio(FLOORS, result))
    report.line("All gave the same answers, number for number.")
