"""Frames, and models on a real daemon, for the accuracy measurements."""

import io
import itertools
import sys
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "system"))
from harness import multipart  # noqa: E402

ALTERATIONS = {
    "shifted": lambda image, w, h: image.crop((w * 15 // 100, h // 10, w, h)),
    "cropped": lambda image, w, h: image.crop((w // 8, h // 8, w - w // 8, h - h // 8)),
    "darkened": lambda image, w, h: image.point(lambda level: level * 0.4),
    "grey": lambda image, w, h: image.convert("L"),
}


def altered(frames, how):
    for frame in frames:
        image, out = Image.open(io.BytesIO(frame.image)), io.BytesIO()
        ALTERATIONS[how](image, *image.size).save(out, "JPEG", quality=88)
        yield frame._replace(image=out.getvalue())


def places_of(frames):
    return sorted({frame.place for frame in frames})


def only(frames, *places):
    return [frame for frame in frames if frame.place in places]


def without(frames, *places):
    return [frame for frame in frames if frame.place not in places]


def percent(flags):
    flags = list(flags)
    return 100 * sum(flags) / len(flags)


def best_guess(answer):
    return answer["candidates"][0]["place"] if answer["candidates"] else None


def calibration_error(frames, answers):
    """Over ten equal bins of the best guess's probability: its mean gap from the share right."""
    gaps = [0.0] * 10
    for frame, answer in zip(frames, answers):
        probability = answer["candidates"][0]["probability"] if answer["candidates"] else 0
        gaps[min(int(probability * 10), 9)] += probability - (best_guess(answer) == frame.place)
    return 100 * sum(map(abs, gaps)) / len(frames)


class Model:
    """A new environment, which is deleted when nothing refers to it."""

    numbers = itertools.count()

    def __init__(self, daemon, **settings):
        self.environment = daemon.create(f"model{next(self.numbers)}", **settings)
        self.batches = []

    def __del__(self):
        if self.environment.daemon.process:
            self.environment.delete()

    def send(self, path, frames, **params):
        form = multipart(frames)
        return self.environment.post(path, **form, params=params, check=False)

    def teach(self, frames, batches=1, **params):
        """In interleaved batches."""
        self.batches += [self.send("/batches", frames[k::batches], **params)
                         for k in range(batches)]
        return self

    def teach_by_place(self, frames):
        for place in places_of(frames):
            self.teach(only(frames, place))
        return self

    def ask(self, frames):
        replies = [self.send("/predict", frames[i:i + 50]) for i in range(0, len(frames), 50)]
        return [answer for reply in replies for answer in reply.get("items", [reply])]

    def right(self, frames):
        return percent(best_guess(a) == f.place for f, a in zip(frames, self.ask(frames)))

    def answered(self, frames):
        return [answer["place"] is not None for answer in self.ask(frames)]

    def follow(self, frames):
        """Asks as one robot, at one frame a second."""
        robot = f"robot{next(self.numbers)}"
        return [self.environment.post("/predict", frame.image, check=False,
                                      params={"robot": robot, "time": 1_800_000_000 + second})
                for second, frame in enumerate(frames)]

    @property
    def vectors(self):
        return self.environment.get()["support_vectors"]
