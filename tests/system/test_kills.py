"""kill -9 at random moments, while several clients teach, correct and import.

The tests kill a few times. TOPOS_KILLS=500 scripts/test tests/system/test_kills.py -s does more."""

import collections
import concurrent.futures
import http.client
import itertools
import os
import random
import subprocess
import threading
import time

import pytest

import pictures
from harness import PATIENCE, Environment
from knowledge import assert_sound, drain, knowledge, lesson

KILLS_IN_ONE_STORE = 25
KILLS = int(os.environ.get("TOPOS_KILLS", 8))
ASYNC = {"Prefer": "respond-async"}


def history(environment, **params):
    return environment.get("/batches", params={"limit": 10000, **params}, check=False)["items"]


class Client:
    """Sends one call after another. The call that a kill cut off is left in `unanswered`."""

    def __init__(self, environment, seed):
        self.environment, self.random = environment, random.Random(seed)
        self.numbers = itertools.count()
        self.answered, self.unanswered = [], None

    def send(self, call, environment=None):
        method, path, options = call
        return (environment or self.environment).call(method, path, check=False, **options)

    def work(self, progress):
        try:
            while True:
                self.unanswered = self.choose()
                self.send(self.unanswered)
                self.answered.append(self.unanswered)
                self.unanswered = None
                progress.release()
        except (OSError, http.client.HTTPException):
            pass

    def vector(self, place):
        return [self.random.gauss(3 * (axis == place), 1) for axis in range(8)]


class Teacher(Client):
    """One robot of several in an environment. It retries with the same key, as robots should."""

    def __init__(self, environment, seed):
        super().__init__(environment, seed)
        self.robot = f"robot{seed}"

    def choose(self):
        name = f"{self.robot}-{next(self.numbers)}"
        frames = [{"place": f"p{i % 4}", "vector": self.vector(i % 4)}
                  for i in range(self.random.randint(1, 30))]
        headers = {"Idempotency-Key": name, **self.random.choice([{}, ASYNC])}
        return "POST", "/batches", {
            "json": {"robot": self.robot, "sequence": name, "frames": frames}, "headers": headers}

    def found(self):
        drain(self.environment)
        batches = history(self.environment, robot=self.robot)
        assert {batch["state"] for batch in batches} <= {"learned", "skipped"}
        return [(batch["sequence"], batch["frames"]) for batch in batches]

    def expected(self, calls):
        return [(options["json"]["sequence"], len(options["json"]["frames"]))
                for _, _, options in calls]

    def verify(self):
        """Says whether the call that was cut off had taken effect."""
        found, without = self.found(), self.expected(self.answered)
        if self.unanswered:
            self.send(self.unanswered)
            self.answered.append(self.unanswered)
        assert found in (without, self.expected(self.answered))
        assert self.found() == self.expected(self.answered)
        return found != without


class Streamer(Teacher):
    """Teaches frame by frame. It is the only one to, so the pending frames are its own."""

    def choose(self):
        place = self.random.randrange(4)
        return "POST", f"/places/p{place}/frames", {"json": {"vector": self.vector(place)},
                                                    "params": {"robot": self.robot}}

    def found(self):
        return sum(frames for _, frames in super().found()) + \
            self.environment.get(check=False)["pending_frames"]

    def expected(self, calls):
        return len(calls)


class Corrector(Client):
    """Teaches and corrects an environment of its own. After a kill, a twin that is never killed
    is given the same calls, and the two must agree number for number."""

    def __init__(self, environment, seed, twin):
        super().__init__(environment, seed)
        self.twin = twin

    def correction(self, vector, number):
        batch = self.environment.get(check=False, path="/batches",
                                     params={"order": "newest", "limit": 4})["items"][-1]
        return self.random.choice([
            ("POST", "/corrections", {"json": {"match": {"ids": [vector["id"]]}, "place": "hall"}}),
            ("PATCH", f"/places/{vector['place']}", {"json": {"name": f"room{number % 3}"}}),
            ("POST", "/rollback", {"json": {"version": batch["version"]}}),
            ("DELETE", f"/batches/{batch['id']}", {})])

    def choose(self):
        number, luck = next(self.numbers), self.random.random()
        vectors = self.environment.get("/vectors", check=False)["items"]
        if vectors and luck < 0.15:
            return "DELETE", f"/vectors/{self.random.choice(vectors)['id']}?erase=true", {}
        if luck < 0.2:
            return "PATCH", "", {"json": {"C": 20 + number}}
        if vectors and luck < 0.7:
            method, path, options = call = self.correction(self.random.choice(vectors), number)
            trial = {"json": {**options["json"], "dry_run": True}} if method == "POST" else \
                {**options, "params": {"dry_run": True}}
            if self.environment.request(method, path, check=False, **trial).status == 200:
                return call
        return "POST", "/batches", {"json": {"frames": lesson(number % 20)}}

    def verify(self):
        drain(self.environment)
        while self.answered:
            self.send(self.answered.pop(0), self.twin)
        landed = len(history(self.environment)) > len(history(self.twin))
        if landed:
            self.send(self.unanswered, self.twin)
        first, second = ([{**batch, "time": None, "seconds": None} for batch in history(each)]
                         for each in (self.environment, self.twin))
        assert first == second
        assert knowledge(self.environment) == knowledge(self.twin)
        return landed


class Importer(Client):
    """Replaces an environment with one export after another, and now and then deletes it."""

    def __init__(self, environment, seed, source):
        super().__init__(environment, seed)
        self.exports, self.state = {}, None
        for number in range(3):
            source.teach(pictures.frames([pictures.PLACES[number]]))
            self.exports[source.get("/export")] = knowledge(source)
        self.turns = itertools.cycle([*self.exports, None])

    def choose(self):
        export = next(self.turns)
        if export is None and self.environment.request("GET").status == 200:
            return "DELETE", "", {}
        return "POST", "/import?replace=true", {"body": export or next(self.turns)}

    def outcome(self, call):
        return self.exports.get(call[2].get("body"))

    def verify(self):
        before = self.outcome(self.answered[-1]) if self.answered else self.state
        self.answered.clear()
        absent = self.environment.request("GET").status == 404
        self.state = None if absent else knowledge(self.environment)
        assert self.state == before or self.state == self.outcome(self.unanswered)
        return self.state != before


def kill_at_work(daemon, clients, luck):
    """The moment is counted in answers, so that a slow machine gets as far as a quick one."""
    progress = threading.Semaphore(0)
    with concurrent.futures.ThreadPoolExecutor(len(clients)) as threads:
        working = [threads.submit(client.work, progress) for client in clients]
        try:
            for _ in range(luck.randrange(30)):
                assert progress.acquire(timeout=PATIENCE)
            time.sleep(luck.uniform(0, 0.02))
        finally:
            daemon.kill()
    for work in working:
        work.result()


def kill_while_recovering(daemon, luck):
    with subprocess.Popen(daemon.command("--listen", "127.0.0.1:0"),
                          stderr=subprocess.DEVNULL) as process:
        time.sleep(luck.uniform(0, 0.05))
        process.kill()


@pytest.mark.parametrize("first", range(0, KILLS, KILLS_IN_ONE_STORE))
def test_kills_lose_nothing_acknowledged_and_leave_nothing_half_done(daemons, first):
    daemon, calm, luck = daemons(), daemons(), random.Random(first)
    fleet = daemon.create("fleet", features="vector", max_vectors=60, trigger_frames=3,
                          quiet_seconds=0)
    clients = [Teacher(fleet, first), Teacher(fleet, first + 1), Streamer(fleet, first + 2),
               Importer(Environment(daemon, "copy"), first, calm.create("source"))]
    for seed, method in enumerate(["memory-controlled", "error-driven"], first):
        mine, twin = (each.create(method, features="paper", method=method)
                      for each in (daemon, calm))
        clients.append(Corrector(mine, seed, twin))

    cut_off = collections.Counter()
    for _ in range(min(KILLS - first, KILLS_IN_ONE_STORE)):
        kill_at_work(daemon, clients, luck)
        if luck.random() < 0.3:
            kill_while_recovering(daemon, luck)
        daemon.start()
        for client in clients:
            landed = client.verify()
            if client.unanswered:
                cut_off[f"{type(client).__name__} {'applied' if landed else 'absent'}"] += 1
            client.unanswered = None
        assert fleet.get()["frames_taught"] == sum(batch["frames"] for batch in history(fleet))
        assert_sound(daemon)
        assert not any((daemon.data / "spool").iterdir())
    print("calls that were cut off:", dict(sorted(cut_off.items())))
    assert cut_off
