"""Past a limit the refusal is prompt, and slow or greedy clients hold up nobody."""

import concurrent.futures
import contextlib
import http.client
import re
import select
import socket
import threading

import pytest

from harness import PATIENCE, SANITIZED, multipart, wait_until
from pictures import frames, picture

MB = 1 << 20


@pytest.fixture
def begin():
    """Sends a request's headers and none of its body."""
    with contextlib.ExitStack() as stack:
        def send(environment, path, length, headers=""):
            peer = stack.enter_context(
                socket.create_connection(("127.0.0.1", environment.daemon.port), PATIENCE))
            peer.sendall(f"POST {environment.path}{path} HTTP/1.1\r\nHost: localhost\r\n{headers}"
                         f"Content-Length: {length}\r\nExpect: 100-continue\r\n\r\n".encode())
            return peer
        yield send


def verdict(peer):
    """100 if the server is ready for the body."""
    head = b""
    while not head.endswith(b"\r\n\r\n"):
        head += peer.recv(1) or pytest.fail("the server hung up")
    status = int(head.split()[1])
    assert (b"Retry-After: " in head) == (status in (429, 503))
    return status


def gauge(daemon, name):
    return float(re.search(rf"^topos_{name} (\S+)", daemon.get("/metrics").decode(), re.M)[1])


def test_the_stated_sizes_are_taken_and_larger_ones_refused_unsent(lab, begin):
    form = "Content-Type: multipart/form-data; boundary=b\r\n"
    assert verdict(begin(lab, "/batches", 64 * MB)) == 100
    assert verdict(begin(lab, "/batches", 64 * MB + 1)) == 413
    assert verdict(begin(lab, "/batches", 1024 * MB, form)) == 100
    assert verdict(begin(lab, "/batches", 1024 * MB + 1, form)) == 413
    assert verdict(begin(lab, "/rollback", 5 * MB)) == 413


def test_a_client_that_sends_before_it_listens_still_hears_the_refusal(daemons):
    lab = daemons({"max_body_mb": 1}).create()
    assert "1 MB" in lab.post("/predict", bytes(30 * MB), expect=413)["detail"]
    assert "1 MB" in lab.post("/predict", iter([bytes(MB)] * 3), expect=413)["detail"]
    lab.daemon.post("/v1/environments/absent/batches", bytes(30 * MB), expect=404)
    lab.predict(picture("hall"))


def test_a_batch_has_a_limit_on_frames(daemons):
    lab = daemons({"max_batch_frames": 3}).create()
    lab.post("/batches", json={"frames": frames(views=[0, 1])}, expect=413)
    lab.post("/batches", expect=413, **multipart([("hall", "h.jpg", picture("hall"))] * 4))
    assert lab.teach(frames(views=[0]))["frames"] == 3


def test_json_that_would_swell_in_memory_is_refused_unparsed(daemons):
    lab = daemons({"max_memory_mb": 16}).create()
    problem = lab.post("/batches", '{"frames": [' + "{}," * 300000 + "{}]}", expect=413)
    assert "max_memory_mb" in problem["detail"]
    assert gauge(lab.daemon, "http_body_memory_bytes") == 0


def test_uploads_share_the_memory_and_leave_room_for_predictions(daemons, begin):
    daemon = daemons({"max_memory_mb": 32})
    first, second, third = (daemon.create(name) for name in "abc")
    held = begin(first, "/batches", 14 * MB)
    assert verdict(held) == 100
    assert verdict(begin(first, "/batches", 14 * MB)) == 429
    assert verdict(begin(second, "/batches", 14 * MB)) == 100
    assert verdict(begin(third, "/batches", 3 * MB)) == 503
    first.predict(picture("hall"))
    held.close()
    wait_until(lambda: gauge(daemon, "http_body_memory_bytes") == 14 * MB)
    assert verdict(begin(third, "/batches", 3 * MB)) == 100


def test_one_robot_or_environment_cannot_take_every_connection(daemons, begin):
    daemon = daemons({"max_connections": 16})
    busy, calm = daemon.create("busy"), daemon.create("calm")
    for robot in ("one", "two"):
        asked = [verdict(begin(busy, f"/predict?robot={robot}", 9)) for _ in range(5)]
        assert asked == [100] * 4 + [429]
    assert verdict(begin(busy, "/predict?robot=three", 9)) == 429
    calm.predict(picture("hall"), robot="one")


def test_a_full_server_says_so_and_recovers(daemons, begin):
    daemon = daemons({"max_connections": 8})
    labs = [daemon.create(name) for name in "abcd"]
    daemon.restart()  # to be rid of the connection that made them
    held = [begin(lab, "/predict", 9) for lab in labs * 2]
    assert [verdict(peer) for peer in held] == [100] * 8
    assert verdict(begin(labs[0], "/predict?robot=late", 9)) == 503
    held[0].close()
    wait_until(lambda: daemon.request("GET", "/healthz").status == 200)


def test_idle_connections_make_way_for_new_ones(daemons):
    daemon = daemons({"max_connections": 8, "timeout_seconds": 3600})
    with contextlib.ExitStack() as stack:
        for _ in range(8):
            stack.enter_context(socket.create_connection(("127.0.0.1", daemon.port)))
        wait_until(lambda: daemon.request("GET", "/healthz").status == 200)


def test_clients_that_trickle_or_fall_silent_are_let_go(daemons, begin):
    lab = daemons({"timeout_seconds": 2}).create()
    body, silent = begin(lab, "/predict", MB), begin(lab, "/predict", MB)
    assert verdict(body) == verdict(silent) == 100
    with socket.create_connection(("127.0.0.1", lab.daemon.port)) as headers:
        headers.sendall(b"GET /healthz HTTP/1.1\r\nX-Slow: ")
        waiting = {body, silent, headers}

        def trickle():
            waiting.difference_update(select.select(waiting, [], [], 0.1)[0])
            for peer in waiting - {silent}:
                with contextlib.suppress(OSError):
                    peer.send(b"x")
            return not waiting
        wait_until(trickle, "the server to hang up")
    wait_until(lambda: gauge(lab.daemon, "http_body_memory_bytes") == 0)


def test_a_body_that_is_cut_off_teaches_nothing(lab, begin):
    form = multipart([("hall", "h.jpg", picture("hall"))])["body"]
    peer = begin(lab, "/batches", len(form) + 1)
    assert verdict(peer) == 100
    peer.sendall(form)
    peer.shutdown(socket.SHUT_WR)
    with pytest.raises(ConnectionError):
        http.client.HTTPResponse(peer).begin()
    assert lab.items("/batches") == []


def test_one_token_cannot_take_every_stream_of_events(daemons):
    daemon = daemons({"max_listeners": 4})
    greedy, other = daemon.create_admin_token(), daemon.create_admin_token()
    path = daemon.create().path + "/events"
    connections = [daemon.connect() for _ in range(4)]
    streams = []
    for connection, token in zip(connections, [greedy] * 3 + [other]):
        connection.request("GET", path, headers={"Authorization": f"Bearer {token}"})
        streams.append(connection.getresponse())
    assert [stream.status for stream in streams] == [200, 200, 429, 200]


def test_a_stop_under_load_answers_each_request_whole_or_not_at_all(taught):
    answers, going = [], threading.Barrier(5, timeout=PATIENCE)

    def ask():
        with contextlib.suppress(OSError):
            taught.predict(picture("office"))
            going.wait()
            while True:
                answers.append(taught.request("POST", "/predict", picture("office")).status)

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        askers = [pool.submit(ask) for _ in range(4)]
        going.wait()
        wait_until(lambda: len(answers) >= 20)
        taught.daemon.process.terminate()
        for asker in askers:
            asker.result()
    taught.daemon.stop()
    assert 200 in answers and set(answers) <= {200, 429, 503}


@pytest.mark.skipif(SANITIZED, reason="a sanitizer needs terabytes of addresses")
def test_under_a_cap_on_memory_every_large_request_is_answered(daemons):
    lab, body = daemons(prefix=["prlimit", f"--as={700 * MB}"]).create(), bytes(30 * MB)
    with concurrent.futures.ThreadPoolExecutor(30) as pool:
        replies = list(pool.map(lambda _: lab.request("POST", "/predict", body), range(30)))
    assert {reply.status for reply in replies} <= {415, 429, 503}
    lab.post("/batches", '{"frames": [' + "{}," * 2000000 + "{}]}", expect=413)
    assert lab.teach(frames())["state"] == "learned"
