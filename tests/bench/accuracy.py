#!/usr/bin/python3
"""Measures every figure of docs/results.md over HTTP, and prints each beside its target.

    accuracy.py [SECTION...]
"""

import itertools
import random
import statistics
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from accuracy_tools import (ALTERATIONS, Model, altered, best_guess, calibration_error, only,
                            percent, places_of, without)
from harness import SHARED, Daemon, program, read_manifest

# What is taught, what is tested, and how well the four cues did with equal weights in NumPy.
TASKS = [("tower/gallery", "tower/query", 67.1),
         ("gardens/day_left", "gardens/day_right", 91.0),
         ("gardens/day_right", "gardens/night_right", 70.0),
         ("gardens/night_right", "gardens/day_right", 72.0),
         ("gardens/day_left", "gardens/night_right", 43.0)]
FLOORS = ("floors/train", "floors/test", 15)
DAYS = ("gardens/day_left", "gardens/day_right", 5)
missed = []


def report(what, value, least=None, most=None):
    target = " ".join(f"{sign} {bound:.4g}" for sign, bound in ((">=", least), ("<=", most))
                      if bound is not None)
    met = (least is None or value >= least) and (most is None or value <= most)
    missed.extend([] if met else [what])
    print(f"  {what:76} {value:7.1f}  {target}{'' if met else '  MISSED'}", flush=True)


@cache
def real(name):
    return read_manifest(SHARED / "data" / f"{name}.csv")


@cache
def simulated(name):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([program("topos-eval"), "simulate", folder, "--sequences", name, "--quiet"],
                       check=True, stdout=subprocess.DEVNULL)
        return read_manifest(Path(folder) / f"{name}.csv")


@cache
def taught(daemon, name, batches):
    return Model(daemon).teach(real(name), batches)


def tasks(daemon):
    rights = []
    for train, test, study in TASKS:
        model = taught(daemon, train, 5)
        rights.append(model.right(real(test)))
        report(f"{train} to {test}, {model.vectors} vectors: % right", rights[-1], least=study - 1)
    report("mean", statistics.mean(rights), least=72)


def memory(daemon):
    train, test = real("floors/train"), real("floors/test")
    for settings, least, most in (({"features": "paper"}, 97.6, 250), ({}, 99, 200),
                                  ({"max_vectors": 100}, 98, 100)):
        model = Model(daemon, **settings).teach(train, 15)
        report(f"floors {settings}: % right", model.right(test), least=least)
        report(f"floors {settings}: vectors", model.vectors, most=most)
    for train, test, batches in (FLOORS, DAYS):
        mixed = taught(daemon, train, batches).right(real(test))
        report(f"{train}, one place at a time: % right",
               Model(daemon).teach_by_place(real(train)).right(real(test)), least=mixed - 1)


def unknown(daemon):
    for train, test, batches in (FLOORS, DAYS):
        others = ("floors/test", "tower/query", "gardens/day_left", "gardens/night_right")
        foreign = [frame for name in others if name[:5] != train[:5] for frame in real(name)[::4]]
        places = places_of(real(train))
        for what, groups, targets in (
                ("each place left out", [set(places) - {place} for place in places], (90, 50, 90)),
                ("two places", [places[i:i + 2] for i in range(0, len(places), 2)], [None] * 3),
                ("one place", [[place] for place in places], [None] * 3)):
            known, untaught, elsewhere = [], [], []
            for group in groups:
                model = Model(daemon).teach(only(real(train), *group), batches)
                known += model.answered(only(real(test), *group))
                untaught += model.answered(without(real(test), *group))
                elsewhere += model.answered(foreign)
            report(f"{train}, {what}: % of taught answered", percent(known), targets[0])
            report(f"{train}, {what}: % of untaught refused", 100 - percent(untaught), targets[1])
            report(f"{train}, {what}: % of others refused", 100 - percent(elsewhere), targets[2])


def silence(daemon):
    for (train, test, batches), thinning in ((FLOORS, (10, 25)), (DAYS, (2, 4))):
        models = {"all": taught(daemon, train, batches)}
        models |= {f"1 in {n}": Model(daemon).teach(real(train)[::n]) for n in thinning}
        tests = {"plain": real(test)} | {how: list(altered(real(test), how)) for how in ALTERATIONS}
        for (density, model), (how, frames) in itertools.product(models.items(), tests.items()):
            right = model.right(frames)
            report(f"{train} ({density}), {how}, {right:.1f}% right: % answered",
                   percent(model.answered(frames)), least=75 if right >= 85 else None)


def calibration(daemon):
    for train, test, batches in [FLOORS] + [(train, test, 5) for train, test, _ in TASKS]:
        error = calibration_error(real(test), taught(daemon, train, batches).ask(real(test)))
        report(f"{train} to {test}: error, %", error, most=None if "night" in train + test else 8)


def gate(daemon):
    train = real("floors/train")
    for what, batches in (("10 interleaved", [train[k::10] for k in range(10)]),
                          ("15 consecutive", [train[i:i + 100] for i in range(0, 1500, 100)])):
        model = Model(daemon).teach(train, 15)
        states = [model.teach(batch).batches[-1]["state"] for batch in batches]
        report(f"floors again, in {what} batches: % skipped",
               percent(state == "skipped" for state in states), 80)
    for day in ("gardens/day_left", "gardens/day_right"):
        model = Model(daemon).teach(real(day), 5).teach(real("gardens/night_right"), 5)
        report(f"night after {day}: batches skipped",
               sum(batch["state"] == "skipped" for batch in model.batches[5:]), most=0)


def mislabelled(frames, share, seed):
    chance, places = random.Random(seed), places_of(frames)
    wrong = set(chance.sample(range(len(frames)), round(share * len(frames))))
    return [frame._replace(place=chance.choice([p for p in places if p != frame.place]))
            if i in wrong else frame for i, frame in enumerate(frames)]


def labels(daemon):
    train, test = real("floors/train"), real("floors/test")
    for share, least, most in ((0.05, 97, 250), (0.2, 90, None)):
        models = [Model(daemon).teach(mislabelled(train, share, seed), 15) for seed in range(5)]
        rights = [model.right(test) for model in models]
        report(f"{share:.0%} wrong, mean of 5 seeds (worst {min(rights):.1f}): % right",
               statistics.mean(rights), least)
        report(f"{share:.0%} wrong: most vectors", max(m.vectors for m in models), most=most)

    rights = []
    for a, b in itertools.combinations(places_of(train), 2):
        def swapped(frames):
            return [f._replace(place={a: b, b: a}.get(f.place, f.place)) for f in frames]
        model = Model(daemon).teach(train, 15)
        for k in range(5):
            model.teach(swapped(train[k::15]))
        rights.append(model.right(swapped(test)))
    report("five batches after a swap of names, worst of 6 pairs: % right", min(rights), 95)

    found, named = [], []
    for place in places_of(train):
        few = {frame.name for frame in only(train, place)[::25]}
        model = Model(daemon).teach([f for f in train if f.place != place or f.name in few], 15)
        answers = model.ask(only(test, place))
        found.append(percent(best_guess(answer) == place for answer in answers))
        named.append(percent(answer["place"] == place for answer in answers))
    report("a place with 15 frames, worst of 4: % best guess", min(found), 70)
    report("a place with 15 frames, mean of 4: % named", statistics.mean(named), 70)


def change(daemon):
    room, cap = "two_person_office", 100
    model = Model(daemon, max_vectors=cap).teach(simulated("tall_cloudy1"), 5)
    old = len(model.environment.items("/vectors", place=room))
    later, last_batch = simulated("tall_cloudy4"), model.batches[-1]["id"]
    others = model.right(without(later, room))
    report("simulated, the refurnished room, untaught: % right", model.right(only(later, room)))
    for name in ("tall_cloudy3", "tall_night3", "tall_sunny3"):
        model.teach(only(simulated(name), room), 5)
        vectors = model.environment.items("/vectors", place=room)
        left = sum(vector["batch"] <= last_batch for vector in vectors)
        report(f"  after its frames of {name}, {left} of {old} old vectors left: % right",
               model.right(only(later, room)))
    report("  the other rooms: % right", model.right(without(later, room)), least=others - 1)

    tall, short = simulated("tall_cloudy1"), simulated("short_cloudy1")
    both = Model(daemon, max_vectors=cap)
    for k in range(10):
        both.teach(tall[k::10], robot="tall").teach(short[10 * k::100], robot="short")
    for what, model in (("tall", Model(daemon, max_vectors=cap).teach(tall, 5)),
                        ("short", Model(daemon, max_vectors=cap).teach(short, 5)),
                        ("ten tall to one short", both)):
        for camera in ("tall", "short"):
            report(f"simulated, taught {what}, tested {camera}: % right",
                   model.right(simulated(f"{camera}_cloudy2")))
    report("  the short camera's vectors", len(both.environment.items("/vectors", robot="short")))


def tracking(daemon):
    building = Model(daemon).teach(simulated("tall_cloudy1"), 5)
    runs = [(f"{train} to {test}", taught(daemon, train, 5), real(test), 0.75)
            for train, test, _ in TASKS[1:3]]
    runs += [(f"simulated cloudy to {light}", building, simulated(f"tall_{light}2")[::5], 0.5)
             for light in ("night", "sunny")]
    for what, model, frames, share in runs:
        pairs = list(zip((frame.place for frame in frames), model.follow(frames)))
        single = sum(answer["place"] != place for place, answer in pairs)
        guesses = sum(best_guess(answer) != place for place, answer in pairs)
        stays = [[answer["tracked"]["place"] == place for _, answer in stay]
                 for place, stay in itertools.groupby(pairs, lambda pair: pair[0])]
        print(f"  {what}: {single} of {len(pairs)} wrong or unanswered, {guesses} guesses wrong")
        report("  tracked: wrong or unanswered", sum(stay.count(False) for stay in stays),
               most=min(share * single, guesses - 1) if share > 0.5 else share * single)
        report("  mean delay at a change of place, s",
               statistics.mean((stay + [True]).index(True) for stay in stays[1:]))


SECTIONS = {section.__name__: section for section in
            (tasks, memory, unknown, silence, calibration, gate, labels, change, tracking)}


def main():
    if set(sys.argv[1:]) - set(SECTIONS):
        sys.exit(f"{__doc__}\nSections: {' '.join(SECTIONS)}")
    if not (SHARED / "data").is_dir():
        print(f"skipped: the real image sets are not in {SHARED}")
        return
    with tempfile.TemporaryDirectory() as folder, Daemon(Path(folder)) as daemon:
        for name in sys.argv[1:] or SECTIONS:
            print(name)
            SECTIONS[name](daemon)
    print(f"{len(missed)} targets missed")
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
