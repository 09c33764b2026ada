#!/usr/bin/python3
"""A fleet on one server: robots that ask where they are at a steady rate, while some also teach.

It starts its own toposd on loopback. Every frame is due at a fixed time, and its latency counts
from then, so a stall is charged to all the frames that it holds up. Exits with 1 on any error.
"""

import argparse
import collections
import gc
import heapq
import json
import math
import os
import random
import select
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "tests/system"), str(ROOT / "clients/python")]

import topos  # noqa: E402
from harness import SHARED, Daemon, program, read_manifest  # noqa: E402

GRACE_SECONDS = 30  # for the last replies
PERCENTILES = (50, 90, 99, 99.9, 100)


def load_frames(scratch):
    """Gives the data's name, frames to teach and frames to ask about."""
    floors = SHARED / "data/floors"
    if floors.exists():
        return "floors", read_manifest(floors / "train.csv"), read_manifest(floors / "test.csv")
    subprocess.run([program("topos-eval"), "simulate", scratch, "--sequences", "tall_cloudy[12]",
                    "--quiet"], check=True, stdout=subprocess.DEVNULL)
    return ("the simulated building (floors is absent, and was skipped)",
            *(read_manifest(scratch / f"tall_cloudy{run}.csv") for run in (1, 2)))


def halve(lessons):
    """The first half of each place is taught beforehand, so that robots bring something new."""
    totals, seen = collections.Counter(place for place, *_ in lessons), collections.Counter()
    halves = [], []
    for frame in lessons:
        seen[frame.place] += 1
        halves[2 * seen[frame.place] > totals[frame.place]].append(frame)
    return halves


class Tally:
    def __init__(self):
        self.latencies, self.errors, self.right = [], collections.Counter(), 0


class Stream:
    """One robot's frames to one route, in order, on one connection."""

    def __init__(self, port, path, frames, first, tally):
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.requests = [
            (f"POST {path.format(place=place)}".encode(),
             b" HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: %d\r\n\r\n" % len(image), image,
             b'{"place":%b' % json.dumps(place).encode())
            for place, _, image in frames]
        self.next, self.tally, self.stamped = first, tally, "/frames" in path
        self.due, self.received = collections.deque(), b""

    def send(self):
        start, *rest, _ = self.requests[self.next % len(self.requests)]
        # Without a time, a frame that comes round again would be taken for a retry.
        self.socket.sendmsg([start, b"&time=%.3f" % time.time() if self.stamped else b"", *rest])

    def add(self, due):
        self.due.append(due)
        if len(self.due) == 1:
            self.send()

    def receive(self):
        if not (more := self.socket.recv(65536)):
            raise ConnectionError("the server closed a connection")
        self.received += more
        head, whole, body = self.received.partition(b"\r\n\r\n")
        if not whole or len(body) < int(head.partition(b"Content-Length:")[2].split()[0]):
            return
        self.tally.latencies.append(time.monotonic() - self.due.popleft())
        if head[9:10] != b"2":
            self.tally.errors[f"{head[9:12].decode()} {json.loads(body)['detail']}"] += 1
        self.tally.right += body.startswith(self.requests[self.next % len(self.requests)][-1])
        self.next, self.received = self.next + 1, b""
        if self.due:
            self.send()


def drive(streams, rate, seconds, chance):
    """Sends each stream's frames as they fall due. Gives how late this program took each up."""
    open_streams = {stream.socket.fileno(): stream for stream in streams}
    start, lateness = time.monotonic(), []
    schedule = sorted((start + chance.random() / rate, descriptor, round(rate * seconds))
                      for descriptor in open_streams)
    poller = select.epoll()
    for descriptor in open_streams:
        poller.register(descriptor, select.EPOLLIN)

    def attempt(descriptor, step, *arguments):
        try:
            step(*arguments)
        except OSError as fault:
            poller.unregister(descriptor)
            open_streams.pop(descriptor).tally.errors[str(fault)] += 1

    while schedule or any(stream.due for stream in open_streams.values()):
        wait = (schedule[0][0] if schedule else start + seconds + GRACE_SECONDS) - time.monotonic()
        if wait > 0:
            # epoll's own timeout is in whole milliseconds, which would be added to the latencies.
            select.select([poller], [], [], wait)
        elif not schedule:
            break
        for descriptor, _ in poller.poll(0):
            attempt(descriptor, open_streams[descriptor].receive)
        while schedule and schedule[0][0] <= time.monotonic():
            due, descriptor, left = heapq.heappop(schedule)
            if descriptor in open_streams:
                lateness.append(time.monotonic() - due)
                attempt(descriptor, open_streams[descriptor].add, due)
                if left > 1:
                    heapq.heappush(schedule, (due + 1 / rate, descriptor, left - 1))
    return lateness


def make_streams(port, names, lessons, questions, options, asked, taught, chance):
    streams = []
    for number in range(options.robots):
        path = f"/v1/environments/{names[number % len(names)]}"
        streams.append(Stream(port, f"{path}/predict?robot=r{number}", questions,
                              chance.randrange(len(questions)), asked))
        if number < options.teachers:
            streams.append(Stream(port, f"{path}/places/{{place}}/frames?robot=r{number}", lessons,
                                  chance.randrange(len(lessons)), taught))
    return streams


def print_latencies(name, seconds):
    ordered = sorted(seconds)
    if ordered:
        cells = (ordered[math.ceil(len(ordered) * share / 100) - 1] for share in PERCENTILES)
        print(f"| {name} | {len(ordered)} | " + " | ".join(f"{1e3 * c:.2f}" for c in cells) + " |")


def processor_seconds(process):
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(process):
    return int(Path(f"/proc/{process}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def report_learning(environments, expected):
    """Gives how many of the frames that were sent are not in the history."""
    for environment in environments:
        environment.flush()
    batches = [batch for environment in environments for batch in environment.items("/batches")
               if batch["robot"]]
    states = collections.Counter(batch["state"] for batch in batches)
    frames = sum(batch["frames"] for batch in batches if batch["state"] in ("learned", "skipped"))
    vectors = [environment.show()["support_vectors"] for environment in environments]
    print(f"Taught {frames} of {expected} frames, in batches: {dict(states)}. "
          f"The models ended with {min(vectors)} to {max(vectors)} vectors.")
    return abs(expected - frames)


def run(daemon, lessons, questions, options):
    """Prints the figures, and gives the errors."""
    client, chance, asked, taught = topos.Client(daemon.url), random.Random(1), Tally(), Tally()
    environments = [client.create(f"site{number}") for number in range(options.environments)]
    known, unseen = halve(lessons)
    for environment in environments:
        environment.teach((place, image) for place, _, image in known)
    streams = make_streams(daemon.port, [environment.name for environment in environments], unseen,
                           questions, options, asked, taught, chance)

    gc.disable()
    processes = daemon.process.pid, os.getpid()
    before = [processor_seconds(process) for process in processes]
    lateness = drive(streams, options.rate, options.seconds, chance)
    server, own = ((processor_seconds(process) - earlier) / options.seconds
                   for process, earlier in zip(processes, before))

    print("| ms from the due time | frames | 50% | 90% | 99% | 99.9% | worst |")
    print("|---" * 7 + "|")
    print_latencies("predict", asked.latencies)
    print_latencies("teach one frame", taught.latencies)
    print_latencies("of which, the load generator was late by", lateness)
    print(f"\nThe server used {server:.2f} cores and at most {peak_megabytes(processes[0]):.0f} "
          f"MB; the load generator used {own:.2f} cores.")
    print(f"{asked.right / max(len(asked.latencies), 1):.1%} of the answers named the right place, "
          "with each place half taught at the start.")
    each = round(options.rate * options.seconds)
    return asked.errors + taught.errors + collections.Counter({
        "unanswered": each * len(streams) - len(asked.latencies) - len(taught.latencies),
        "not learned once": report_learning(environments, each * (len(streams) - options.robots))})


def main():
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--seconds", type=float, default=300, help="how long to drive")
    parser.add_argument("--robots", type=int, default=100, help="that ask, with tracking")
    parser.add_argument("--teachers", type=int, default=10, help="of those, that also teach")
    parser.add_argument("--environments", type=int, default=10, help="that share the robots")
    parser.add_argument("--rate", type=float, default=5, help="each robot's frames a second")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Daemon(Path(scratch) / "daemon") as daemon:
        data, lessons, questions = load_frames(Path(scratch) / "building")
        print(f"{options.robots} robots, {options.teachers} of them also teaching, at "
              f"{options.rate:g} frames a second in {options.environments} environments, for "
              f"{options.seconds:g} s. Default settings, on {data}.\n", flush=True)
        errors = run(daemon, lessons, questions, options)
    print(f"Errors: {sum(errors.values())}")
    for error, count in errors.most_common():
        print(f"  {count} x {error}")
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
