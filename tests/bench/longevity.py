#!/usr/bin/python3
"""Teaches one environment many batches of simulated frames under a vector budget, and shows that
the data folder and the daemon's resident memory level off. Fails if either does not."""

import argparse
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "system"))

import pictures  # noqa: E402
from harness import Daemon, multipart  # noqa: E402

MEGABYTE = 1 << 20
HISTORY_ROW_BYTES = 1024  # a batch's row and its link are kept for good
SLACK = 1.1
REFURNISH_EVERY = 5  # batches, so that there is always something to learn


def batch(number, frames):
    """New views of six rooms, each of which changes its look now and then."""
    parts = []
    for index in range(frames):
        room = index % 6
        look = f"room {room} look {(number + room * REFURNISH_EVERY) // (6 * REFURNISH_EVERY)}"
        picture = pictures.encode(pictures.pixels(look, number * frames + index))
        parts.append((f"room {room}", f"{number}-{index}.jpg", picture))
    return multipart(parts)


def folder_bytes(daemon):
    return sum(path.stat().st_size for path in daemon.data.rglob("*") if path.is_file())


def resident_bytes(daemon):
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s*(\d+) kB", status)[1]) * 1024


def run(daemon, options):
    """Prints ten rows, and gives (folder, resident) at each."""
    lab = daemon.create("lab", max_vectors=options.max_vectors)
    print("batches  version  vectors  folder MB  resident MB  median ms a batch")
    sizes, seconds = [], []
    for number in range(1, options.batches + 1):
        request = batch(number, options.frames)
        start = time.perf_counter()
        reply = lab.post("/batches", check=False, **request)
        seconds.append(time.perf_counter() - start)
        if number % (options.batches // 10) == 0:
            sizes.append((folder_bytes(daemon), resident_bytes(daemon)))
            print(f"{number:7} {reply['version']:8} {reply['support_vectors']:8}"
                  f" {sizes[-1][0] / MEGABYTE:10.1f} {sizes[-1][1] / MEGABYTE:12.1f}"
                  f" {statistics.median(seconds) * 1000:18.1f}", flush=True)
            seconds = []
    assert daemon.get("/v1/check")["ok"]
    return sizes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batches", type=int, default=1000)
    parser.add_argument("--frames", type=int, default=12, help="in each batch")
    parser.add_argument("--max-vectors", type=int, default=200)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Daemon(Path(folder)) as daemon:
        sizes = run(daemon, options)
    level = True
    for name, series, allowed in zip(("data folder", "resident memory"), zip(*sizes),
                                     (HISTORY_ROW_BYTES * options.batches / 2, 0)):
        early, late = max(series[:5]), max(series[5:])
        print(f"{name}: {100 * (late / early - 1):+.1f}% from the first half's peak")
        level &= late <= early * SLACK + allowed
    return not level


if __name__ == "__main__":
    sys.exit(main())
