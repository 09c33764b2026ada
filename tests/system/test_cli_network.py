"""toposctl with tokens, and with servers that are busy, absent or cut off."""

import socket

from cli import Toposctl, finish, rows
from relay import faulty_link


def test_a_batch_is_retried_when_the_server_says_and_learned_once(lab, site):
    with faulty_link(lab.daemon, ["busy", "lost"]) as (url, times):
        assert "retrying" in Toposctl(url)("teach", "lab", site).stderr
    assert len(times) == 3 and times[1] - times[0] >= 1
    assert [batch["frames"] for batch in lab.items("/batches")] == [18]


def test_a_correction_whose_reply_is_lost_is_not_repeated(taught):
    with faulty_link(taught.daemon, ["lost"]) as (url, times):
        Toposctl(url)("relabel", "lab", "hall", "--place", "office", expect=3)
    assert len(times) == 1


def test_nor_is_it_repeated_when_a_connection_was_already_open(taught):
    with faulty_link(taught.daemon, ["busy", "lost"]) as (url, times):
        Toposctl(url)("relabel", "lab", "hall", "--place", "office", expect=3)
    assert len(times) == 2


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
