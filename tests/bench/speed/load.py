"""Many predictions at once, and what a model costs to keep. The load shares the machine."""

import itertools
import random
import re
import select
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import numpy

from harness import Daemon
from tasks import FLOORS, TOWER, read_manifest
from timing import Connection, Socket, as_form, images_of, resident_mb, taught

SATURATION_TARGET, LATENCY_TARGET, KB_A_VECTOR_TARGET = 8, 3, 64
WRK_SECONDS, CONNECTIONS = 4, 8
ROBOT_RATE = 5  # frames a second
ROUNDS, LONGEST_ROUND = 4, 60

WRK_SCRIPT = """
local requests, turn = {}, 0
function init(paths)
  for i, path in ipairs(paths) do
    local file = assert(io.open(path, "rb"))
    requests[i] = wrk.format("POST", nil, nil, file:read("*a"))
    file:close()
  end
end
function request()
  turn = turn % #requests + 1
  return requests[turn]
end
"""


def saturate(environment, task):
    """Frames a second, as wrk goes round the task's test frames."""
    script = environment.daemon.folder / "predict.lua"
    script.write_text(WRK_SCRIPT)
    output = subprocess.check_output(
        ["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{WRK_SECONDS}s", "-s", script,
         environment.url + "/predict", "--",
         *(task.test.parent / frame.name for frame in task.questions)], text=True)
    assert "Non-2xx" not in output and "Socket errors" not in output, output
    return float(re.search(r"Requests/sec:\s*([\d.]+)", output)[1])


def saturation(report, folder):
    """Saturated by wrk on 8 connections, from the same two processors. A robot sends 5 frames a
    second."""
    report.table("set", "features", "frames a second", "baseline", "ratio", "robots a core")
    with Daemon(folder, prefix=["taskset", "-c", "0,1"]) as daemon:
        for task, features in [(FLOORS, "paper"), (FLOORS, "robust"), (TOWER, "robust")]:
            environment = taught(daemon, task.name + features, task.batches, features=features)
            rate = saturate(environment, task)
            baseline = 1000 / task.baseline["predict_median_ms"]
            ratio = rate / baseline
            report.row(task.name, features, rate, baseline,
                       report.at_least(ratio, SATURATION_TARGET) if features == "paper" else ratio,
                       int(rate / 2 / ROBOT_RATE))


def ask_steadily(sockets, gaps, finished):
    """Latencies in ms. Each counts from when its request was due, so a stall hides none."""
    images = itertools.cycle(images_of(FLOORS.questions))
    idle, waiting, latencies = list(sockets), {}, []
    due = start = time.perf_counter()
    while (sending := not finished() and due < start + LONGEST_ROUND) or waiting:
        if sending and idle and time.perf_counter() >= due:
            socket = idle.pop()
            socket.send(next(images))
            waiting[socket] = due
            due += next(gaps)
        pause = max(0, due - time.perf_counter()) if sending and idle else None
        for socket in select.select(waiting, [], [], pause)[0]:
            socket.receive()
            latencies.append(1000 * (time.perf_counter() - waiting.pop(socket)))
            idle.append(socket)
    return latencies


def compare_latencies(environment, gaps):
    """Gives the latencies alone and while learning, and each batch's seconds."""
    batch = as_form(read_manifest(TOWER.train)[:2000:2])
    sockets = [Socket(environment) for _ in range(CONNECTIONS)]
    alone, learning, batch_seconds = [], [], []
    with ThreadPoolExecutor(1) as teacher:
        for _ in range(ROUNDS):
            tower = environment.daemon.create("tower")
            end = time.perf_counter() + 1
            alone += ask_steadily(sockets, gaps, lambda: time.perf_counter() > end)
            lesson = teacher.submit(Connection(tower).post, "/batches", **batch)
            learning += ask_steadily(sockets, gaps, lesson.done)
            batch_seconds.append(lesson.result().ms / 1000)
            tower.delete()
    return alone, learning, batch_seconds


def latency_while_learning(report, folder):
    """Latency in ms on floors (paper features) at half of saturation: for a second alone, then
    while 1,000 frames of tower are sent and learned in another environment, four times over.
    Requests come at random times, as from independent robots, or evenly, which never queues."""
    with Daemon(folder) as daemon:
        floors = taught(daemon, "floors", FLOORS.batches, features="paper")
        rate, generator = saturate(floors, FLOORS) / 2, random.Random(1)
        arrivals = {"at random": iter(lambda: generator.expovariate(rate), None),
                    "evenly": itertools.repeat(1 / rate)}
        report.table(f"{rate:,.0f} a second", "median alone", "learning", "99th alone", "learning",
                     "ratio", "a batch, s")
        for name, gaps in arrivals.items():
            alone, learning, batch_seconds = compare_latencies(floors, gaps)
            tails = numpy.percentile(alone, 99), numpy.percentile(learning, 99)
            report.row(name, numpy.median(alone), numpy.median(learning), *tails,
                       report.at_most(tails[1] / tails[0], LATENCY_TARGET),
                       numpy.median(batch_seconds))


def memory(report, folder):
    """Resident memory above an idle daemon's, serving tower with default features. The cache that
    teaching fills is set to lapse after 2 seconds here, not 60."""
    with Daemon(folder, {"cache_seconds": 2}) as daemon:
        idle = resident_mb(daemon)
        tower = taught(daemon, "tower", TOWER.batches)
        vectors = tower.get()["support_vectors"]
        report.table("when", "MB", f"KB for each of {vectors:,} vectors")

        def row(when, judged):
            Connection(tower).predict(images_of(TOWER.questions[::5]))
            above = resident_mb(daemon) - idle
            each = 1024 * above / vectors
            report.row(when, above, report.at_most(each, KB_A_VECTOR_TARGET) if judged else each)

        row("just taught, with the cache", judged=False)
        time.sleep(2.5)
        row("once the cache has lapsed", judged=True)
        daemon.restart()
        row("after a restart", judged=True)
    report.line(f"An idle daemon holds {idle:.1f} MB.")
