#!/usr/bin/python3
"""Photographs every view of the dashboard on the simulated building, for a person to look over:
at both widths, in light and dark."""

import argparse
import base64
import csv
import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "system"))

import pictures  # noqa: E402
from browser import DESKTOP, PHONE, Browser  # noqa: E402
from harness import Daemon, program  # noqa: E402

LESSONS = {"tall_cloudy1": "minnie", "tall_night1": "minnie", "short_sunny3": "dumbo"}
TOUR = "tall_sunny2"
STEPS = 5
PICTURES_LOADED = """return [...document.querySelectorAll("topos-picture")].every((picture) =>
    picture.querySelector("img") || picture.getBoundingClientRect().top > innerHeight)"""


def read_frames(building, sequence):
    with open(building / f"{sequence}.csv") as manifest:
        return [{"place": row["place"].replace("_", " "), "name": row["file"], "time": row["time"],
                 "pose": {axis: float(row[axis]) for axis in ("x", "y", "theta")},
                 "image": base64.b64encode((building / row["file"]).read_bytes()).decode()}
                for row in csv.DictReader(manifest)]


def furnish(daemon, building):
    subprocess.run([program("topos-eval"), "simulate", building, "--frames", "300", "--quiet",
                    "--sequences", ",".join([*LESSONS, TOUR])], check=True)
    environment = daemon.create("simulated-building", review=True, max_vectors=400)
    for sequence, robot in LESSONS.items():
        frames = read_frames(building, sequence)
        for step in range(STEPS):
            environment.teach(frames[step::STEPS], robot=robot, sequence=sequence)
    environment.patch(json={"hold_flagged": True})
    lost = read_frames(building, "tall_cloudy1")[::10]
    environment.teach([{**frame, "place": "kitchen"} for frame in lost], robot="dumbo")
    for view in range(9):
        environment.predict(pictures.picture("garage", view), robot="scout")
    daemon.create("depot").teach(pictures.frames())
    daemon.create("new-site")
    return environment


def scenes(browser, environment, building):
    """Sets each scene in turn, and yields its name."""
    def visit(address):
        browser.open(f"{environment.daemon.url}/#/{address}")

    tour = sorted((building / TOUR).iterdir())
    name = environment.name
    visit(f"{name}/robots")
    browser.see("Live")
    for step, (robot, start) in itertools.product(range(0, 80, 2), [("minnie", 0), ("dumbo", 150)]):
        environment.predict(tour[start + step].read_bytes(), robot=robot)
    browser.see("minnie", ".moves")
    yield "robots"
    for scene, address in {"home": "", "overview": name, "vectors": f"{name}/vectors",
                           "review": f"{name}/review", "history": f"{name}/history",
                           "batch": f"{name}/history?open=11", "settings": f"{name}/settings",
                           "untaught": "new-site", "missing": "nowhere",
                           "teach-empty": f"{name}/teach"}.items():
        visit(address)
        yield scene
    browser.drop(building / TOUR, tour[0])
    browser.see("Ready to teach")
    yield "teach"
    visit(f"{name}/ask")
    browser.upload("picture", tour[100])
    browser.find(".candidates")
    yield "ask"
    browser.click(".tile")
    yield "vector"
    visit(f"{name}/history")
    browser.press("Roll back to version 9")
    browser.see("will be undone")
    yield "rollback"
    environment.daemon.create_admin_token()
    visit("")
    yield "sign-in"


def photograph(browser, path):
    browser.until(lambda: browser.run(PICTURES_LOADED), "the pictures")
    browser.until(lambda: browser.run("return !document.getAnimations().length"), "stillness")
    browser.driver.execute_async_script(
        "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")
    browser.driver.save_screenshot(str(path))


def shrink(source, target):
    """Makes the README's picture."""
    with Image.open(source) as image:
        image.convert("RGB").quantize(method=Image.Quantize.LIBIMAGEQUANT).save(target,
                                                                                optimize=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the pictures go")
    parser.add_argument("--only", nargs="+", metavar="SCENE")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, Daemon(Path(scratch)) as daemon, \
            Browser() as browser:
        building = Path(scratch) / "building"
        for scene in scenes(browser, furnish(daemon, building), building):
            if arguments.only and scene not in arguments.only:
                continue
            for size, theme in itertools.product((PHONE, DESKTOP), ("dark", "light")):
                browser.resize(*size)
                browser.prefer(theme)
                photograph(browser, arguments.folder / f"{scene}-{size[0]}-{theme}.png")
            if scene == "vectors":
                shrink(arguments.folder / f"{scene}-{DESKTOP[0]}-light.png",
                       arguments.folder / "dashboard.png")


if __name__ == "__main__":
    main()
