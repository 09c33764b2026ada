"""toposctl with tokens, and with servers that are busy, absent or cut off."""

import contextlib
import http.server
import socket
import threading
import time

import pytest

from cli import Toposctl, finish, rows, write_folder


@pytest.fixture
def site(tmp_path):
    return write_folder(tmp_path / "site")


@contextlib.contextmanager
def faulty_link(daemon, faults):
    """Relays requests to the daemon. Each write meets the next of `faults`: "busy" is turned away
    with a Retry-After, and "lost" is done but never answered. Gives a URL and the writes' times."""
    faults, times = list(faults), []

    class Relay(http.server.BaseHTTPRequestHandler):
        def relay(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            fault = None
            if self.command != "GET":
                times.append(time.monotonic())
                fault = faults.pop(0) if faults else None
            status, text = 429, b'{"detail": "too much is in flight"}'
            if fault != "busy":
                headers = {k: v for k, v in self.headers.items() if k != "Host"}
                reply = daemon.request(self.command, self.path, body, headers=headers)
                status, text = reply.status, reply.body
            if fault != "lost":
                self.send_response(status)
                self.send_header("Retry-After", "1")
                self.end_headers()
                self.wfile.write(text)

        do_GET = do_POST = relay

    with http.server.HTTPServer(("127.0.0.1", 0), Relay) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", times
        finally:
            server.shutdown()


def test_a_batch_is_retried_when_the_server_says_and_learned_once(lab, site):
    with faulty_link(lab.daemon, ["busy", "lost"]) as (url, times):
        assert "retrying" in Toposctl(url)("teach", "lab", site).stderr
    assert len(times) == 3 and times[1] - times[0] >= 1
    assert [batch["frames"] for batch in lab.items("/batches")] == [18]


def test_a_correction_whose_reply_is_lost_is_not_repeated(taught):
    with faulty_link(taught.daemon, ["lost"]) as (url, times):
        Toposctl(url)("relabel", "lab", "hall", "--place", "office", expect=3)
    assert len(times) == 1


def test_teaching_outlasts_a_freeze_and_a_restart(lab, site):
    ctl = Toposctl(lab.daemon.url)
    lab.patch(json={"frozen": True})
    assert "frozen" in ctl("teach", "lab", site, "--patience", 0, expect=3).stderr
    teaching = ctl.start("teach", "lab", site, "--batches", 2)
    assert "retrying" in teaching.stderr.readline()
    lab.daemon.restart()
    lab.patch(json={"frozen": False})
    finish(teaching)
    assert lab.get()["frames_taught"] == 18


def test_an_absent_server_is_reported_without_retries():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        said = Toposctl(f"127.0.0.1:{reserved.getsockname()[1]}")("environments", expect=3).stderr
    assert "is toposd running" in said and "retrying" not in said


def test_a_token_is_granted_used_and_revoked(lab, site):
    url = lab.daemon.url
    admin = Toposctl(url, TOPOS_TOKEN=lab.daemon.create_admin_token())
    assert "TOPOS_TOKEN" in Toposctl(url)("show", "lab", expect=1).stderr
    secret = admin("grant", "teach", "--environments", "lab,yard", "--robot", "minnie").stdout
    robot = Toposctl(url, TOPOS_TOKEN=secret.strip())
    assert robot.json("teach", "lab", site)["items"][0]["robot"] == "minnie"
    robot("rollback", "lab", 0, expect=1)

    listing = admin("tokens").stdout
    token = rows(listing)[-1]
    assert token[1:5] == ["teach", "lab,", "yard", "minnie"] and secret.strip() not in listing
    admin("revoke", token[0])
    robot("show", "lab", expect=1)
    assert admin.json("show", "lab")["frames_taught"] == 18
