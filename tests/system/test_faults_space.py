"""A disk that really fills: a small tmpfs, which only the test's daemon can see."""

import contextlib
import subprocess
from pathlib import Path

import pytest

import pictures
from harness import Environment
from knowledge import assert_sound, knowledge, lesson

MOUNT = 'mount -t tmpfs -o size=16m none "$0" && echo mounted && exec cat'


@pytest.fixture
def disk(daemons, tmp_path):
    """A daemon that has not been started, and a path to the disk that holds its data."""
    folder = tmp_path / "disk"
    folder.mkdir()
    with subprocess.Popen(["unshare", "--map-root-user", "--mount", "sh", "-c", MOUNT, folder],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("a file system cannot be mounted here")
        daemon = daemons(start=False, prefix=["nsenter", f"--target={holder.pid}", "--user",
                                              "--mount", "--preserve-credentials"])
        daemon.data = folder / "data"
        yield daemon, Path(f"/proc/{holder.pid}/root{folder}")


@contextlib.contextmanager
def filled(folder):
    with pytest.raises(OSError, match="No space"):
        (folder / "ballast").write_bytes(bytes(17 << 20))
    yield
    (folder / "ballast").unlink()


def test_on_a_full_disk_every_write_is_refused_and_every_question_answered(disk):
    daemon, folder = disk
    lab = daemon.start().create()
    lab.teach(pictures.frames())
    before, export = knowledge(lab), lab.get("/export")
    daemon.restart()  # with an empty log, which cannot be reused
    with filled(folder):
        for method, path, options in [
                ("POST", "/batches", {"json": {"frames": lesson(5)}}),
                ("POST", "/batches", {"body": bytes(33 << 20)}),
                ("POST", "/places/hall/frames", {"body": pictures.picture("hall")}),
                ("POST", "/rollback", {"json": {"version": 0}}),
                ("DELETE", "/vectors/1?erase=true", {}),
                ("PATCH", "", {"json": {"thumbnails": False}}),
                ("POST", "/import?replace=true", {"body": export}),
                ("GET", "/export", {})]:
            assert "full" in lab.call(method, path, **options, expect=507)["detail"]
        Environment(daemon, "new").put(expect=507)
        daemon.get("/v1/backup", expect=507)
        assert knowledge(lab) == before and lab.get("/vectors/1/thumbnail")
        assert_sound(daemon)
    assert not any((folder / "data/spool").iterdir())
    assert lab.teach(pictures.frames(["hall"]))["frames_taught"] == 24


@pytest.mark.parametrize("end", ["stop", "kill"])
def test_a_restart_on_a_full_disk_goes_on_answering(disk, end):
    daemon, folder = disk
    lab = daemon.start().create()
    lab.teach(pictures.frames())
    before = knowledge(lab)
    with filled(folder):
        getattr(daemon, end)()
        daemon.start()
        assert knowledge(lab) == before
    assert lab.teach(pictures.frames(["hall"]))["frames_taught"] == 24
    assert_sound(daemon)


def test_a_disk_that_filled_while_the_daemon_was_stopped_is_named_as_the_cause(disk):
    daemon, folder = disk
    lab = daemon.start().create()
    lab.teach(pictures.frames())
    before = knowledge(lab)
    daemon.stop()
    with filled(folder), pytest.raises(AssertionError, match="did not start:\n.* is full"):
        daemon.start()
    daemon.start()
    assert knowledge(lab) == before
