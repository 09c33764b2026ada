"""Environments are moved between two daemons behind the real HAProxy, with etc/haproxy.cfg."""

import concurrent.futures
import http.client
import itertools
import json
import os
import re
import shutil
import socket
import ssl
import subprocess
import tempfile
import threading
from pathlib import Path

import pytest

import pictures
from cli import PLACES, Toposctl, write_folder
from contract import ROOT
from harness import PATIENCE, Environment, wait_until

HAPROXY = shutil.which("haproxy", path=os.environ["PATH"] + ":/usr/sbin")


class Fleet:
    """Two daemons with the same token, and the proxy before them."""

    def __init__(self, folder, first, second):
        self.folder, self.first, self.second = folder, first, second
        self.map, self.pem = folder / "haproxy.map", folder / "haproxy.pem"
        self.socket = folder / "admin.sock"
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.url = f"https://127.0.0.1:{self.port}"
        self.ctl = Toposctl(self.url, TOPOS_TOKEN=first.token, TOPOS_CACERT=str(self.pem))

    def configure(self):
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=t",
                        "-addext", "subjectAltName=IP:127.0.0.1", "-out", self.pem,
                        "-keyout", f"{self.pem}.key"], check=True, capture_output=True)
        shutil.copy(ROOT / "etc/haproxy.map", self.map)
        text = (ROOT / "etc/haproxy.cfg").read_text()
        text = re.sub(r"(?m)^ +(user|group|log /dev).*\n", "", text)
        ours = {"/etc/topos": self.folder, "/run/haproxy/admin.sock": self.socket,
                "bind :7443": f"bind fd@{self.listener.fileno()}",
                ":7451": f":{self.first.port}", ":7452": f":{self.second.port}"}
        text = re.sub("|".join(ours), lambda found: str(ours[found[0]]), text)
        (self.folder / "haproxy.cfg").write_text(text)

    def start(self):
        self.socket.unlink(missing_ok=True)
        self.proxy = subprocess.Popen([HAPROXY, "-db", "-f", self.folder / "haproxy.cfg"],
                                      pass_fds=[self.listener.fileno()])
        wait_until(lambda: self.socket.exists() or self.proxy.poll() is not None, "HAProxy")
        assert self.proxy.poll() is None

    def stop(self):
        self.proxy.kill()
        self.proxy.wait()

    def connect(self):
        return http.client.HTTPSConnection("127.0.0.1", self.port, timeout=PATIENCE,
                                           context=ssl.create_default_context(cafile=self.pem))

    def post(self, connection, path, body, **headers):
        connection.request("POST", "/v1/environments/lab" + path, body,
                           {"Authorization": f"Bearer {self.first.token}", **headers})
        reply = connection.getresponse()
        return reply, json.loads(reply.read())

    def move(self, source, target, **options):
        return self.ctl("move", "lab", target.url, "--url", source.url, "--haproxy", self.socket,
                        "--map", self.map, **options)


@pytest.fixture
def fleet(daemons):
    assert HAPROXY, "these tests need haproxy"
    first, second = daemons(start=False), daemons(start=False)
    second.token = first.create_admin_token()
    second.data.mkdir(mode=0o700)
    shutil.copy(first.data / "tokens.db", second.data)
    # A socket's path must be short, which pytest's are not.
    with tempfile.TemporaryDirectory() as folder:
        fleet = Fleet(Path(folder), first.start(), second.start())
        fleet.configure()
        fleet.start()
        first.create("lab", method="fixed-partition", features="paper").teach(pictures.frames())
        yield fleet
        fleet.stop()
        fleet.listener.close()


def names(daemon):
    return [environment["name"] for environment in daemon.items("/v1/environments")]


def test_moving_there_and_back_under_load_loses_and_doubles_nothing(fleet, tmp_path):
    site = write_folder(tmp_path / "site", views=[7])
    stop, batches, frames, answers = threading.Event(), [], [], []

    def teach_batches(robot):
        for number in itertools.takewhile(lambda _: not stop.is_set(), itertools.count()):
            fleet.ctl("teach", "lab", site, "--sequence", f"{robot}{number}")
            batches.append(f"{robot}{number}")
            stop.wait(0.05)

    def teach_frames(connection):
        while not stop.wait(0.02):
            reply, _ = fleet.post(connection, "/places/office/frames?robot=streamer",
                                  pictures.picture("office", len(frames) % 8),
                                  **{"Idempotency-Key": f"frame{len(frames)}"})
            assert reply.status == 202 or (reply.status == 503 and reply.headers["Retry-After"])
            frames.extend([True] * (reply.status == 202))

    def predict(connection):
        while not stop.wait(0.01):
            reply, answer = fleet.post(connection, "/predict", pictures.picture("kitchen"))
            assert reply.status in (200, 503), answer
            answers.append(answer.get("place"))

    def await_progress():
        marks = [len(done) + 2 for done in (batches, frames, answers)]
        wait_until(lambda: any(job.done() for job in jobs) or all(
            len(done) >= mark for done, mark in zip((batches, frames, answers), marks)))

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        jobs = [pool.submit(teach_batches, "a"), pool.submit(teach_batches, "b"),
                pool.submit(teach_frames, fleet.connect()), pool.submit(predict, fleet.connect())]
        try:
            for source, target in ((fleet.first, fleet.second), (fleet.second, fleet.first)):
                await_progress()
                fleet.move(source, target)
                assert (names(source), names(target)) == ([], ["lab"])
            await_progress()
        finally:
            stop.set()
    for job in jobs:
        job.result()

    lab = Environment(fleet.first, "lab")
    lab.post("/flush")
    assert sorted(filter(None, (b["sequence"] for b in lab.items("/batches")))) == sorted(batches)
    assert lab.get()["frames_taught"] == 18 + len(PLACES) * len(batches) + len(frames)
    assert answers.count("kitchen") >= len(answers) - 2


def test_a_slow_request_to_the_old_daemon_is_told_to_retry_and_the_route_outlasts_a_restart(fleet):
    def slowly():
        yield pictures.picture("kitchen")[:100]
        fleet.move(fleet.first, fleet.second)
        yield pictures.picture("kitchen")[100:]

    reply, _ = fleet.post(fleet.connect(), "/predict", slowly())
    assert (reply.status, reply.headers["Retry-After"]) == (503, "1")
    assert "missing" in fleet.ctl("show", "missing", expect=1).stderr
    fleet.stop()
    fleet.start()
    assert fleet.ctl.json("show", "lab")["frames_taught"] == 18


def test_a_move_that_cannot_work_changes_nothing(fleet, daemons):
    assert "no backend named" in fleet.move(fleet.first, daemons(), expect=1).stderr
    assert "already has" in fleet.move(fleet.first, fleet.first, expect=1).stderr
    full = daemons({"max_environments": 1})
    full.create("other")
    said = fleet.ctl("move", "lab", full.url, "--url", fleet.first.url, expect=1).stderr
    assert "not moved" in said
    assert fleet.ctl.json("show", "lab")["frozen"] is False


def test_a_move_through_the_proxy_does_not_delete_the_new_copy(fleet):
    assert "remove the old copy" in fleet.move(fleet, fleet.second).stdout
    assert Environment(fleet.second, "lab").get()["frozen"] is False
    assert Environment(fleet.first, "lab").get()["frozen"] is True


def test_a_certificate_is_trusted_only_when_named(fleet):
    ctl = Toposctl(fleet.url, TOPOS_TOKEN=fleet.first.token)
    assert "--cacert" in ctl("show", "lab", expect=1).stderr
    assert ctl.json("show", "lab", "--cacert", fleet.pem)["name"] == "lab"


def test_the_proxy_does_not_expose_a_daemon_without_tokens(fleet):
    fleet.first.stop()
    (fleet.first.data / "tokens.db").unlink()
    fleet.first.start()
    assert "prox" in fleet.ctl("show", "lab", expect=1).stderr
