"""What is taught and asked, and how the baseline does on it."""

import csv
import functools
import json
import os
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy

import harness
from harness import SHARED
from timing import seconds

LONG_SIDE = 320  # what both sides describe

read_manifest = functools.cache(harness.read_manifest)


def write_manifest(path, frames):
    for frame in frames:
        (path.parent / frame.name).write_bytes(frame.image)
    with open(path, "w", newline="") as rows:
        csv.writer(rows).writerows([("file", "place"), *((f.name, f.place) for f in frames)])
    return path


def decode(image, how=cv2.IMREAD_COLOR):
    return cv2.imdecode(numpy.frombuffer(image, numpy.uint8), how)


def encode(pixels, size, extension=".jpg"):
    resized = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    return cv2.imencode(extension, resized, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()


def decode_only_ms(images):
    """OpenCV's median time to get grey pixels, scaling a JPEG while decoding as Topos does."""
    side = max(decode(images[0]).shape)
    reductions = {8: cv2.IMREAD_REDUCED_GRAYSCALE_8, 4: cv2.IMREAD_REDUCED_GRAYSCALE_4,
                  2: cv2.IMREAD_REDUCED_GRAYSCALE_2}
    how = next((flag for divisor, flag in reductions.items()
                if side >= divisor * LONG_SIDE and images[0].startswith(b"\xff\xd8")),
               cv2.IMREAD_GRAYSCALE)
    return 1000 * statistics.median(seconds(decode, image, how) for image in images)


@dataclass(frozen=True)
class Task:
    name: str
    train: Path
    test: Path
    steps: int

    @property
    def batches(self):
        return [read_manifest(self.train)[k::self.steps] for k in range(self.steps)]

    @property
    def questions(self):
        return read_manifest(self.test)

    @functools.cached_property
    def baseline(self):
        # These would force an older kernel on OpenBLAS, and so flatter Topos.
        env = {name: value for name, value in os.environ.items()
               if name not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")}
        return json.loads(subprocess.check_output(
            [sys.executable, SHARED / "baseline/baseline.py", self.train, "--test", self.test,
             "--steps", str(self.steps)], env=env))


DATA = SHARED / "data"
FLOORS = Task("floors", DATA / "floors/train.csv", DATA / "floors/test.csv", 15)
TOWER = Task("tower", DATA / "tower/gallery.csv", DATA / "tower/query.csv", 10)
GARDENS = Task("gardens", DATA / "gardens/day_left.csv", DATA / "gardens/day_right.csv", 5)
