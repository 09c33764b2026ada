#!/usr/bin/python3
"""Times each view of the dashboard on 100 places, 5,000 vectors and 5,000 batches.

The frames are simulated client vectors with poses, which are quick to teach and have no
thumbnails. A time runs from the change of address until the view has been painted."""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

import numpy

TESTS = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(TESTS / "system"), str(TESTS / "browser")]

from browser import Browser  # noqa: E402
from harness import Daemon, Environment  # noqa: E402

PLACES, VECTORS, BATCHES = 100, 5000, 5000
FIRST_BATCHES, DIMENSIONS, REPEATED_FRAMES, ROBOTS = 6, 48, 3, 100
CENTRES = numpy.random.default_rng(1).normal(size=(PLACES, DIMENSIONS))
RUNS = 5
VIEWS = ["", "large", "large?range=all", "large?matrix=all", "large/vectors",
         "large/vectors?place=room+7", "large/robots", "large/ask", "large/teach", "large/review",
         "large/history", "large/settings"]

TIME_VIEW = """
    const [address, done] = arguments, main = document.querySelector("main");
    const start = performance.now();
    new MutationObserver(() => main.ariaBusy === "false" &&
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)))
    ).observe(main, { attributeFilter: ["aria-busy"] });
    location.hash = address;
"""


def build(daemon):
    """A few large batches fill the budget. The rest repeat kept frames, as a settled site does."""
    random = numpy.random.default_rng(2)

    def frame(number):
        place = number % PLACES
        x, y = numpy.array(divmod(place, 10)) * 5 + random.uniform(0, 4, 2)
        return {"place": f"room {place}", "name": str(number), "pose": {"x": x, "y": y},
                "vector": list(CENTRES[place] + 2.5 * random.normal(size=DIMENSIONS))}

    environment = daemon.create("large", features="vector", max_vectors=VECTORS, tau=1e-9,
                                review=True)
    frames = [frame(number) for number in range(FIRST_BATCHES * 1000)]
    for start in range(0, len(frames), 1000):
        environment.teach(frames[start:start + 1000])
    kept = [frames[int(vector["name"])] for vector in environment.items("/vectors", limit=1000)]
    assert len(kept) == VECTORS, f"only {len(kept)} vectors were kept"
    for number in range(BATCHES - FIRST_BATCHES):
        repeats = [kept[index] for index in random.integers(len(kept), size=REPEATED_FRAMES)]
        environment.post("/batches", json={"frames": repeats, "robot": f"robot {number % ROBOTS}"},
                         check=False)


def time_view(browser, url, view):
    """From a freshly loaded page, so that nothing is cached by the scripts."""
    browser.open(f"{url}/#/large/{'ask' if view == 'large/teach' else 'teach'}")
    return browser.driver.execute_async_script(TIME_VIEW, f"#/{view}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="FOLDER",
                        help="build the environment here, or use the one built here before")
    parser.add_argument("--views", nargs="+", default=VIEWS, metavar="ADDRESS")
    parser.add_argument("--runs", type=int, default=RUNS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, \
            Daemon(arguments.keep or Path(scratch)) as daemon, Browser() as browser:
        if not daemon.items("/v1/environments"):
            build(daemon)
        environment = Environment(daemon, "large")
        for robot in range(ROBOTS):
            environment.post("/predict", params={"robot": f"robot {robot}"},
                             json={"vector": list(CENTRES[robot % PLACES])})
        state = environment.get()
        newest = environment.get("/batches", params={"order": "newest", "limit": 1})["items"][0]
        print(f"{len(state['places'])} places, {state['support_vectors']} vectors, "
              f"{newest['id']} batches (simulated); median of {arguments.runs}\n")
        for view in arguments.views:
            times = [time_view(browser, daemon.url, view) for _ in range(arguments.runs)]
            print(f"#/{view:28} {statistics.median(times):6.0f} ms", flush=True)
        if errors := browser.errors():
            sys.exit("\n".join(errors))


if __name__ == "__main__":
    main()
