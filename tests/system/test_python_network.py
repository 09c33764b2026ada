"""The Python client with tokens and TLS, and with servers that are busy, absent or cut off."""

import concurrent.futures
import socket

import pytest

import pictures
import topos
from harness import wait_until
from pictures import picture
from relay import faulty_link
from test_access import make_certificate

LESSONS = [(place, picture(place, view)) for place in pictures.PLACES[:3] for view in range(3)]


def test_unknown_refused_busy_and_unreachable_are_told_apart(taught):
    client = topos.Client(taught.daemon.url, patience=0)
    lab = client.environment("lab")
    assert lab.predict(pictures.black()).place is None
    with pytest.raises(topos.Refused, match="lba") as refusal:
        client.environment("lba").predict(picture("office"))
    assert refusal.value.status == 404
    taught.patch(json={"frozen": True})
    with pytest.raises(topos.Busy, match="frozen"):
        lab.teach(LESSONS)
    taught.daemon.stop()
    with pytest.raises(topos.Unreachable, match="cannot reach"):
        lab.predict(picture("office"))


def test_a_silent_server_is_unreachable():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        client = topos.Client(f"127.0.0.1:{silent.getsockname()[1]}", timeout=0.05, patience=0.1)
        with pytest.raises(topos.Unreachable, match="timed out"):
            client.environment("lab").predict(b"frame")


def test_an_interim_reply_is_not_taken_for_the_answer():
    with socket.create_server(("127.0.0.1", 0)) as server, \
            concurrent.futures.ThreadPoolExecutor() as threads:
        client = topos.Client(f"127.0.0.1:{server.getsockname()[1]}")
        asking = threads.submit(client.environment("lab").predict, b"frame")
        with server.accept()[0] as peer, pytest.raises(topos.Refused, match="HTTP 404"):
            peer.sendall(b"HTTP/1.1 103 Early Hints\r\n\r\n"
                         b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n")
            asking.result()


def test_one_connection_serves_every_call_and_is_renewed_after_a_restart(taught, monkeypatch):
    made, connect = [], socket.create_connection
    lab = topos.Client(taught.daemon.url, patience=0).environment("lab")
    monkeypatch.setattr(socket, "create_connection",
                        lambda *arguments: made.append(connect(*arguments)) or made[-1])
    answers = [lab.predict(picture("office")) for _ in range(3)]
    assert len(made) == 1 and made[0].getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
    taught.daemon.restart()
    assert lab.predict(picture("office")) == answers[0] and len(made) == 2


def test_threads_that_share_a_client_get_their_own_answers(taught):
    lab = topos.Client(taught.daemon.url).environment("lab")
    with concurrent.futures.ThreadPoolExecutor(4) as threads:
        places = list(threads.map(lambda lesson: lab.predict(lesson[1]).place, LESSONS * 8))
    assert places == [place for place, _ in LESSONS * 8]


def test_teaching_is_retried_when_the_server_says_and_learned_once(lab):
    with faulty_link(lab.daemon, ["busy", "lost", None, "lost"]) as (url, times):
        client = topos.Client(url).environment("lab")
        client.teach(LESSONS)
        client.teach_frame(topos.Frame("hall", picture("hall")))
        client.flush()
    assert len(times) == 6 and times[1] - times[0] >= 1
    assert [batch["frames"] for batch in lab.items("/batches")] == [9, 1]


def test_a_correction_whose_reply_is_lost_is_not_repeated(taught):
    with faulty_link(taught.daemon, ["lost"]) as (url, times):
        with pytest.raises(topos.Unreachable, match="may have been done"):
            topos.Client(url).environment("lab").request("POST", "/rollback", {"version": 0})
    assert len(times) == 1


def test_teaching_waits_for_a_server_that_is_restarting(lab, caplog):
    client = topos.Client(lab.daemon.url, patience=120).environment("lab")
    lab.daemon.stop()
    with concurrent.futures.ThreadPoolExecutor() as threads:
        teaching = threads.submit(client.teach, LESSONS)
        wait_until(lambda: "retrying" in caplog.text)
        lab.daemon.start()
        assert [batch.state for batch in teaching.result()] == ["learned"]


def test_a_refusal_of_a_body_that_is_still_being_sent_is_heard(daemons):
    lab = topos.Client(daemons({"max_body_mb": 1}).url, patience=0).create("lab")
    with pytest.raises(topos.Refused) as refusal:
        lab.predict(bytes(40 << 20))
    assert refusal.value.status == 413 and lab.show()["version"] == 0


def test_tls_and_tokens(daemons, tmp_path, monkeypatch):
    tls = make_certificate(tmp_path, "own")
    daemon, certificate = daemons(tls, start=False), tls["tls_certificate"]
    monkeypatch.setenv("TOPOS_TOKEN", daemon.create_admin_token() + "\n")
    url = f"https://127.0.0.1:{daemon.start().port}"

    lab = topos.Client(url, cacert=certificate).create("lab")
    lab.teach(LESSONS)
    assert lab.predict(picture("office")).place == "office"
    with pytest.raises(topos.Refused) as refusal:
        topos.Client(url, cacert=certificate, token="wrong").create("lab")
    assert refusal.value.status == 401
    with pytest.raises(topos.Unreachable, match="certificate verify failed"):
        topos.Client(url).create("lab")


def test_text_cannot_add_headers(lab):
    client = topos.Client(lab.daemon.url).environment("lab")
    with pytest.raises(ValueError, match="line breaks"):
        client.teach(LESSONS, key="a\r\nPrefer: respond-async")
    with pytest.raises(ValueError, match="percent-encoded"):
        client.request("DELETE", "/places/living room")
