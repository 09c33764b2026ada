"""What is acknowledged is on disk, whatever happens to the process, the disk or a store."""

import base64
import concurrent.futures
import contextlib
import os
import resource
import signal
import stat
import subprocess
import threading

import pytest

import pictures
from harness import Environment, wait_until
from knowledge import assert_sound, drain, knowledge, lesson, store, store_path, swapped

ASYNC = {"Prefer": "respond-async"}


def queue(environment, frames, **headers):
    return environment.post("/batches", json={"frames": frames}, headers={**ASYNC, **headers})


def test_answers_are_the_same_after_kill_9(lab):
    for number in range(3):
        lab.teach(lesson(number))
    before, history = knowledge(lab), lab.items("/batches")
    lab.daemon.kill()
    assert lab.daemon.run("--check-store").returncode == 0
    lab.daemon.start()
    assert knowledge(lab) == before
    assert lab.items("/batches") == history


def test_acknowledged_batches_are_learned_in_order_across_kills(daemon):
    killed, calm = daemon.create("killed"), daemon.create("calm")
    for number in range(6):
        queue(killed, lesson(number))
        if number % 2:
            daemon.kill()
            daemon.start()
    for number in range(6):
        calm.teach(lesson(number))
    drain(killed)
    assert knowledge(killed) == knowledge(calm)
    assert_sound(daemon)


def test_predictions_go_on_while_a_batch_waits_to_commit(taught):
    with store(taught) as other, concurrent.futures.ThreadPoolExecutor() as threads:
        other.execute("BEGIN IMMEDIATE")
        teaching = threads.submit(taught.teach, pictures.frames(["hall"]))
        seen = [taught.predict(pictures.picture("kitchen", 2)) for _ in range(5)]
        assert not teaching.done()
        other.rollback()
        assert teaching.result()["version"] == 2
    assert {(answer["place"], answer["version"]) for answer in seen} == {("kitchen", 1)}


def test_every_prediction_during_learning_is_of_one_whole_version(taught):
    probe, seen = pictures.picture("kitchen", 50), {}
    for number in range(2, 8):
        queue(taught, lesson(number, places=number - 1))
    while True:
        idle = not taught.get(check=False)["queued"]
        answer = taught.predict(probe)
        assert seen.setdefault(answer["version"], answer) == answer
        if idle:
            break
    for version, answer in seen.items():
        taught.post("/rollback", json={"version": version})
        assert taught.predict(probe)["candidates"] == answer["candidates"]


def test_a_key_makes_a_retry_harmless_even_at_once_or_after_a_restart(lab):
    def send(frames, **options):
        return lab.post("/batches", json={"frames": frames}, headers={"Idempotency-Key": "k"},
                        **options)
    with concurrent.futures.ThreadPoolExecutor(4) as threads:
        replies = list(threads.map(send, [lesson(0)] * 4))
    lab.daemon.restart()
    assert replies == [send(lesson(0))] * 4
    assert "other content" in send(lesson(1), expect=422)["detail"]
    assert lab.get()["frames_taught"] == 9


def test_a_bad_frame_refuses_its_batch_and_a_blank_one_is_listed(taught):
    before = knowledge(taught)
    frames = lesson(5)
    frames[4]["image"] = frames[4]["image"][:400]
    assert f"frame 4 ({frames[4]['name']})" in taught.request(
        "POST", "/batches", json={"frames": frames}).json["detail"]
    assert knowledge(taught) == before and len(taught.items("/batches")) == 1

    black = {"place": "hall", "name": "black",
             "image": base64.b64encode(pictures.black()).decode()}
    batch = taught.teach([black])
    assert (batch["state"], batch["version"], batch["frames"]) == ("skipped", 1, 0)
    assert batch["blank"] == [{"index": 0, "name": "black"}]


def test_work_that_cannot_fit_is_refused_before_it_is_acknowledged(daemons):
    lab = daemons({"learning_memory_mb": 1}).create("lab", features="vector")
    frames = [{"place": f"p{i % 2}", "vector": [1, i]} for i in range(2000)]
    refusal = lab.post("/batches", json={"frames": frames}, headers=ASYNC, expect=413)
    assert "learning_memory_mb" in refusal["detail"]
    assert lab.teach(frames[:20])["id"] == 1


def test_the_data_folder_is_private_and_has_one_daemon(daemon):
    assert stat.S_IMODE(daemon.data.stat().st_mode) == 0o700
    second = daemon.run("--listen", "127.0.0.1:0")
    assert second.returncode and "another toposd" in second.stderr


def test_names_that_differ_in_case_have_files_that_differ_in_more(daemon):
    for name, place in (("lab", "kitchen"), ("Lab", "office"), ("LAB", "hall")):
        daemon.create(name).teach(pictures.frames([place], [0]))
    files = [path.name.lower() for path in daemon.data.glob("environments/*.db")]
    assert len(set(files)) == 3
    daemon.restart()
    assert {item["name"]: item["places"][0]["name"] for item in daemon.items("/v1/environments")} \
        == {"lab": "kitchen", "Lab": "office", "LAB": "hall"}


def test_a_daemon_with_one_worker_loads_its_environments(daemons):
    lab = daemons({"threads": 1}).create()
    lab.teach(lesson(0))
    before = knowledge(lab)
    lab.daemon.restart()
    assert knowledge(lab) == before


def test_the_cache_changes_no_result_and_is_given_back(daemons):
    cached, bare = daemons().create(), daemons({"cache_seconds": 0}).create()
    for number in range(3):
        cached.teach(lesson(number))
        bare.teach(lesson(number))
        wait_until(lambda: b"\ntopos_cache_bytes 0\n" in bare.daemon.get("/metrics"))
    assert b"\ntopos_cache_bytes 0\n" not in cached.daemon.get("/metrics")
    assert knowledge(bare) == knowledge(cached)


@contextlib.contextmanager
def leave_running(environment, strikes):
    """The caller ends the daemon; its store is then made to show it in the middle of batch 2."""
    environment.patch(json={"hold_flagged": True})
    assert environment.teach(swapped())["state"] == "held"
    daemon = environment.daemon
    yield daemon
    with store(environment) as file:
        file.execute("UPDATE batch SET state = 'queued', approved = 1, running = 1, strikes = ?"
                     " WHERE id = 2", [strikes])
    daemon.start()


def test_a_third_crash_passes_a_batch_over_and_keeps_its_frames(taught):
    with leave_running(taught, strikes=40) as daemon:
        process, daemon.process = daemon.process, None
        resource.prlimit(process.pid, resource.RLIMIT_CORE, (0, 0))
        process.send_signal(signal.SIGABRT)
        process.wait()
    drain(taught)
    assert taught.get("/batches/2")["state"] == "failed"
    assert taught.teach(pictures.frames(["hall"]))["state"] == "learned"
    assert taught.post("/batches/2/approve")["state"] == "learned"
    assert_sound(daemon)


def test_kills_do_not_pass_a_healthy_batch_over(taught):
    with leave_running(taught, strikes=40) as daemon:
        daemon.kill()
    drain(taught)
    assert taught.get("/batches/2")["state"] == "learned"


@contextlib.contextmanager
def full_disk(daemon, size):
    """No file of the daemon's can grow past `size` bytes."""
    former = resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (size, former[1]))
    yield
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, former)


@pytest.mark.parametrize("headers", [{}, ASYNC])
def test_a_full_disk_loses_nothing_acknowledged_and_applies_nothing_refused(daemon, headers):
    """The disk fills a little later each time, so the fault strikes each write in turn."""
    lab, twin = daemon.create("lab", features="paper"), daemon.create("twin", features="paper")
    statuses = set()
    daemon.restart()
    for number in range(12):
        log = store_path(lab).with_suffix(".db-wal")
        with full_disk(daemon, max(log.stat().st_size, 40000) + 24000 * number):
            reply = lab.request("POST", "/batches", json={"frames": lesson(number)},
                                headers=headers)
            lab.predict(pictures.picture("kitchen"))
        statuses.add(reply.status)
        if reply.status < 300:
            twin.teach(lesson(number))
        else:
            assert reply.status == 507 and "full" in reply.json["detail"]
    assert 507 in statuses
    lab.teach(lesson(20))
    twin.teach(lesson(20))
    assert knowledge(lab) == knowledge(twin)
    assert_sound(daemon)


FAILING_SYNC = """
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
int fsync(int file) {
    struct stat named, synced;
    if (stat(getenv("SYNC_FAILS_WHILE"), &named) || fstat(file, &synced) ||
        (named.st_size && named.st_ino != synced.st_ino))
        return syscall(SYS_fsync, file);
    errno = EIO;
    return -1;
}
int fdatasync(int file) { return fsync(file); }
"""


@pytest.fixture
def failing_sync(daemons, tmp_path):
    """A taught environment, and a file: while that exists, the daemon can sync nothing or, if it
    is a link to a store, not that file."""
    library, switch = tmp_path / "sync.so", tmp_path / "switch"
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", library], input=FAILING_SYNC,
                   text=True, check=True)
    options = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    lab = daemons(env={"LD_PRELOAD": str(library), "SYNC_FAILS_WHILE": str(switch),
                       "ASAN_OPTIONS": options}).create()
    lab.teach(pictures.frames())
    return lab, switch


def test_nothing_is_acknowledged_without_a_sync(failing_sync):
    lab, switch = failing_sync
    before = knowledge(lab)
    switch.touch()
    for path, options in [
            ("/batches", {"json": {"frames": lesson(1)}}),
            ("/batches", {"json": {"frames": lesson(2)}, "headers": ASYNC}),
            ("/places/hall/frames", {"body": pictures.picture("hall")}),
            ("/rollback", {"json": {"version": 0}})]:
        assert "disk" in lab.post(path, **options, expect=503)["detail"]
    assert knowledge(lab) == before
    switch.unlink()
    assert lab.teach(pictures.frames(["hall"]))["frames_taught"] == 24
    assert [batch["frames"] for batch in lab.items("/batches")] == [18, 6]
    assert_sound(lab.daemon)


def test_a_retry_with_the_same_key_works_as_soon_as_the_disk_does(failing_sync):
    lab, switch = failing_sync
    request = {"json": {"frames": pictures.frames(["hall"])}, "headers": {"Idempotency-Key": "k"}}
    switch.touch()
    lab.post("/batches", **request, expect=503)
    switch.unlink()
    assert lab.post("/batches", **request, expect=201)["frames_taught"] == 24
    assert len(lab.items("/batches")) == 2


def test_an_acknowledged_batch_waits_for_a_failing_disk_and_gets_no_strike(failing_sync):
    lab, switch = failing_sync
    with leave_running(lab, strikes=40) as daemon:
        daemon.stop()
        switch.touch()
    wait_until(lambda: "learning waits" in daemon.log, "the commit to fail")
    assert lab.get("/batches/2")["state"] == "queued"
    assert lab.predict(pictures.picture("kitchen"))["version"] == 1
    switch.unlink()
    drain(lab)
    assert lab.get("/batches/2")["state"] == "learned"
    assert_sound(daemon)


def test_a_log_that_cannot_be_moved_into_the_file_stops_the_teaching(failing_sync):
    lab, switch = failing_sync
    wide = lab.daemon.create("wide", features="vector")
    switch.symlink_to(store_path(wide))
    batches = ({"frames": [{"place": "hall", "vector": [number + 1] + [1] * 60000}] * 4}
               for number in range(20))
    replies = (wide.request("POST", "/batches", json=batch) for batch in batches)
    assert 503 in (reply.status for reply in replies)
    switch.unlink()
    wide.post("/batches", json=next(batches), expect=201)
    assert_sound(lab.daemon)


def cut_short(path):
    os.truncate(path, path.stat().st_size // 3)


def emptied(path):
    os.truncate(path, 0)


def overwritten(path):
    path.write_bytes(b"not a database" * 1000)


def from_the_future(path):
    with open(path, "r+b") as file:
        file.seek(60)  # SQLite's user_version
        file.write((99).to_bytes(4, "big"))


@pytest.mark.parametrize("harm, said", [(cut_short, "damaged"), (emptied, "damaged"),
                                        (overwritten, "damaged"), (from_the_future, "newer")])
def test_a_store_that_cannot_be_read_is_left_alone_and_spoils_no_other(taught, harm, said):
    daemon, export, before = taught.daemon, taught.get("/export"), knowledge(taught)
    other = Environment(daemon, "other")
    other.post("/import", export)
    daemon.stop()
    harm(store_path(taught))
    harmed = store_path(taught).read_bytes()
    assert daemon.run("--check-store").returncode
    daemon.start()
    for method in ("GET", "PUT"):
        assert said in taught.call(method, expect=500)["detail"]
    assert knowledge(other) == before
    assert [item["ok"] for item in daemon.get("/v1/check")["environments"]] == [False, True]
    assert daemon.get("/v1/backup") and store_path(taught).read_bytes() == harmed

    taught.post("/import", export, params={"replace": True})
    assert knowledge(taught) == before


@pytest.mark.parametrize("harm", [
    "DELETE FROM frame WHERE id = 20", "UPDATE frame SET descriptor = x'00' WHERE id = 20",
    "UPDATE version SET model = x'00' WHERE number = 1", "DELETE FROM link WHERE id = 1",
    "UPDATE environment SET frames_taught = 1", "DELETE FROM hold WHERE frame = 1",
    "UPDATE batch SET report = x'00'"])
def test_the_check_finds_rows_that_disagree(taught, harm):
    taught.teach(pictures.frames(["hall"]))
    taught.daemon.stop()
    with store(taught) as file:
        assert file.execute(harm).rowcount
    assert taught.daemon.run("--check-store").returncode


def test_a_stop_answers_those_who_wait_and_loses_none_of_their_batches(lab):
    acknowledged, started = [], threading.Semaphore(0)

    def teach(first):
        with contextlib.suppress(OSError):
            for number in range(first, 60, 3):
                reply = lab.request("POST", "/batches", json={"frames": lesson(number % 9)})
                started.release()
                if reply.status > 299:
                    return
                acknowledged.append(reply.json["id"])

    with concurrent.futures.ThreadPoolExecutor(3) as threads:
        teachers = [threads.submit(teach, first) for first in range(3)]
        for _ in range(4):
            started.acquire()
        lab.daemon.process.terminate()
    for teacher in teachers:
        teacher.result()
    lab.daemon.restart()
    drain(lab)
    states = {batch["id"]: batch["state"] for batch in lab.items("/batches")}
    assert {states[number] for number in acknowledged} <= {"learned", "skipped"}
    assert_sound(lab.daemon)
