"""Random sequences of teaching, corrections and restarts, against a plain account of which
requests are in effect. Frames are simulated client vectors, which are quick."""

import random

import pytest

from harness import Environment
from knowledge import assert_sound, store, vectors

PLACES = ["a", "b", "c", "d", "e"]
EPOCH = "1970-01-01T00:00:00Z"


def sight(chance, place):
    return [chance.gauss(3.0 * (axis == place), 1) for axis in PLACES]


PROBES = [{"vector": sight(random.Random(seed), PLACES[seed % 5])} for seed in range(10)]


def state(environment):
    answers = environment.post("/predict", json={"frames": PROBES}, check=False)["items"]
    summary = environment.get(check=False)
    return ([answer["candidates"] for answer in answers], vectors(environment),
            summary["frames_taught"], summary["places"], summary["C"])


class Run:
    """`effect` lists (batch, request); `exact` says that replaying those gives the same model."""

    def __init__(self, daemon, seed, method):
        self.chance, self.daemon = random.Random(seed), daemon
        self.settings = {"features": "vector", "method": method, "max_vectors": 30}
        self.lab = daemon.create("lab", **self.settings)
        self.effect, self.exact, self.erased, self.frames = [], True, set(), 0
        self.versions = {0: ([], True, state(self.lab))}

    def ask(self, method, path, **options):
        reply = self.lab.request(method, path, check=False, **options)
        assert reply.status in (200, 201, 404, 409), reply.body
        return reply.json if reply.status < 300 else None

    def change(self, method, path, **options):
        if batch := self.ask(method, path, **options):
            self.effect.append((batch["id"], (method, path, options)))

    def teach(self):
        frames = []
        visited = self.chance.sample(PLACES, 3)
        for place in self.chance.choices(visited, k=self.chance.randint(1, 12)):
            self.frames += 1
            label = place if self.chance.random() < 0.9 else self.chance.choice(PLACES)
            frames.append({"place": label, "vector": sight(self.chance, place),
                           "name": str(self.frames)})
        params = {"robot": self.chance.choice("xyz")}
        if self.chance.random() < 0.1:
            params["replace"] = frames[0]["place"]
        self.change("POST", "/batches", json={"frames": frames}, params=params)

    def correct(self):
        match = {"robot": self.chance.choice("xyz"), "place": self.chance.choice(PLACES)}
        self.change("POST", "/corrections",
                    json={"match": match, "place": self.chance.choice(PLACES + [None])})

    def rename(self):
        old, new = self.chance.sample(PLACES, 2)
        self.change("PATCH", f"/places/{old}", json={"name": new})

    def configure(self):
        options = {"json": {"C": self.chance.uniform(1, 100)}}
        self.ask("PATCH", "", **options)
        newest = self.ask("GET", "/batches", params={"order": "newest", "limit": 1})["items"][0]
        self.effect.append((newest["id"], ("PATCH", "", options)))

    def take_back(self, reply):
        if reply:
            self.effect = [entry for entry in self.effect if entry[0] not in reply["retracted"]]
            self.exact &= reply["method"] == "replayed"

    def retract(self):
        if self.effect:
            self.take_back(self.ask("DELETE", f"/batches/{self.chance.choice(self.effect)[0]}"))

    def retract_robot(self):
        self.take_back(self.ask("POST", "/retractions",
                                json={"robot": self.chance.choice("xyz"), "since": EPOCH}))

    def roll_back(self):
        version = self.chance.choice(self.ask("GET", "/versions")["items"])["version"]
        self.ask("POST", "/rollback", json={"version": version})
        effect, exact, then = self.versions[version]
        self.effect, self.exact = list(effect), exact and not self.erased
        if not self.erased & {name for name, _, _ in then[1]} and self.exact:
            assert state(self.lab) == then

    def pin(self):
        version = self.chance.choice(self.ask("GET", "/versions")["items"])
        self.ask("PATCH", f"/versions/{version['version']}", json={"pinned": not version["pinned"]})

    def erase(self):
        if self.frames:
            frame = self.chance.randint(1, self.frames)
            self.ask("DELETE", f"/vectors/{frame}", params={"erase": True})
            self.erased.add(str(frame))
            self.exact = False

    def restart(self):
        before = state(self.lab)
        self.chance.choice([self.daemon.stop, self.daemon.kill])()
        self.daemon.start()
        assert state(self.lab) == before

    def move(self):
        before = state(self.lab)
        self.lab.post("/import", self.lab.get("/export"), params={"replace": True}, check=False)
        assert state(self.lab) == before

    def check(self):
        now = state(self.lab)
        self.versions.setdefault(self.lab.get(check=False)["version"],
                                 (list(self.effect), self.exact, now))
        assert not self.erased & {name for name, _, _ in now[1]}
        assert now[2] == sum(len(options["json"].get("frames", []))
                             for _, (_, _, options) in self.effect)
        assert_sound(self.daemon)

    def compare_with_a_fresh_start(self):
        fresh = Environment(self.daemon, "fresh")
        fresh.put(json=self.settings, check=False)
        for _, (method, path, options) in self.effect:
            fresh.request(method, path, check=False, **options)
        assert state(fresh) == state(self.lab)
        fresh.delete()


@pytest.mark.parametrize("seed, method", enumerate(
    ["memory-controlled", "fixed-partition", "error-driven", "batch", "memory-controlled"]))
def test_memory_and_disk_agree_and_nothing_is_orphaned(daemon, seed, method):
    run = Run(daemon, seed, method)
    weights = {run.teach: 20, run.correct: 3, run.rename: 2, run.configure: 2, run.retract: 5,
               run.retract_robot: 1, run.roll_back: 3, run.pin: 2, run.restart: 2, run.move: 1}
    for step in range(80):
        if step == 50:
            weights[run.erase] = 4
        run.chance.choices(list(weights), list(weights.values()))[0]()
        run.check()
        if run.exact and step % 10 == 9:
            run.compare_with_a_fresh_start()

    daemon.stop()
    with store(run.lab) as file:
        orphans = file.execute("SELECT count(*) FROM frame JOIN batch ON batch.id = batch"
                               " WHERE bytes IS NULL AND frame.id NOT IN (SELECT frame FROM hold)")
        assert orphans.fetchone() == (0,)
