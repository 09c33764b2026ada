"""One connection beside the baseline: teaching a task whole, then asking each test frame."""

import statistics
import subprocess
from collections import namedtuple
from pathlib import Path

from harness import Daemon, program
from tasks import (FLOORS, GARDENS, TOWER, Frame, Task, decode, decode_only_ms, encode,
                   read_manifest, write_manifest)
from timing import Connection, as_form, as_json, images_of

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

Result = namedtuple("Result", "teach predict accuracy vectors predict_ratio teach_ratio")


def measure(folder, task, features, write=as_form, **variables):
    """Each measurement has a new daemon, so none gains from another's warm memory."""
    baseline = task.baseline
    with Daemon(folder, env=variables) as daemon:
        environment = daemon.create("bench", features=features)
        connection = Connection(environment)
        teach = connection.teach(task.batches, write)
        predict = connection.predict(images_of(task.questions))
        environment.delete()
    right = [bool(reply["candidates"]) and reply["candidates"][0]["place"] == frame.place
             for reply, frame in zip(predict.json, task.questions)]
    return Result(teach, predict, 100.0 * statistics.mean(right), teach.json["support_vectors"],
                  baseline["predict_median_ms"] / predict.ms, 1000 * baseline["teach_s"] / teach.ms)


def print_stages(report, results):
    report.line("Median prediction by stage, in ms. The rest is HTTP, on both sides.")
    report.table("set", "features", *PREDICT_STAGES, "rest")
    for (task, features), result in results.items():
        stages = [float(result.predict.stages[name]) for name in PREDICT_STAGES]
        report.row(task.name, features, *stages, result.predict.ms - sum(stages))
    report.line("Teaching by stage, in ms. The first three are summed over the threads.")
    report.table("set", "features", *TEACH_STAGES)
    for (task, features), result in results.items():
        report.row(task.name, features, *(round(result.teach.stages[n]) for n in TEACH_STAGES))


def real_sets(report, folder):
    """The real sets, through http.client. Ratios are multiples of the baseline's speed."""
    report.table("set", "features", "% right", "vectors", "decode only, ms", "predict, ms",
                 "ratio", "teach a form, s", "ratio", "teach JSON, s", "ratio")
    results = {}
    for (task, features), (predict_target, teach_target) in TARGETS.items():
        if features == "paper":
            baseline = task.baseline
            report.row(task.name, "baseline", baseline["accuracy"], baseline["support_vectors"],
                       decode_only_ms(images_of(task.questions)), baseline["predict_median_ms"],
                       "", baseline["teach_s"], "", "", "")
        form = results[task, features] = measure(folder, task, features)
        json = measure(folder, task, features, as_json)
        report.row(task.name, features, form.accuracy, form.vectors, "", form.predict.ms,
                   report.at_least(form.predict_ratio, predict_target), form.teach.ms / 1000,
                   report.at_least(form.teach_ratio, teach_target), json.teach.ms / 1000,
                   report.at_least(json.teach_ratio, teach_target))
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
    results = []
    for form in IMAGES:
        task = resaved_task(folder, tours, *form)
        result = measure(folder, task, "paper")
        results.append(result)
        report.row(task.name, decode_only_ms(images_of(task.questions)),
                   task.baseline["predict_median_ms"], result.predict.ms, result.predict_ratio,
                   task.baseline["teach_s"], result.teach.ms / 1000, result.teach_ratio)
    predict = statistics.geometric_mean(result.predict_ratio for result in results)
    teach = statistics.geometric_mean(result.teach_ratio for result in results)
    report.row("geometric mean", "", "", "", report.at_least(predict, IMAGES_TARGET), "", "",
               report.at_least(teach, IMAGES_TARGET))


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
                       result.predict.stages["distances"], result.predict.ms, result.predict_ratio,
                       result.teach.ms / 1000, result.teach_ratio)
    report.line("All gave the same answers, number for number.")
