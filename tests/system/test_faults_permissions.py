"""A data folder, or a store, that the daemon may not write."""

import os
import subprocess

import pytest

import pictures
from harness import PATIENCE, Environment, wait_until
from knowledge import assert_sound, knowledge, restore_backup, store_path

# Permissions bind root only once it has given up the right to pass them by.
AS_A_USER = [] if os.geteuid() else ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]


@pytest.fixture
def daemon(daemons):
    if subprocess.run([*AS_A_USER, "true"]).returncode:
        pytest.skip("root cannot give up its capabilities here")
    return daemons(prefix=AS_A_USER)


@pytest.fixture
def lab(daemon):
    return daemon.create(features="paper")


def allow(paths, mode):
    for path in paths:
        path.chmod(mode | 0o100 * path.is_dir())


@pytest.mark.parametrize("part", [".", "lock", "tokens.db"])
def test_it_does_not_start_on_a_read_only_folder_and_says_why(taught, part):
    daemon, before = taught.daemon, knowledge(taught)
    daemon.stop()
    allow([daemon.data / part], 0o400)
    done = subprocess.run(AS_A_USER + daemon.command("--listen", "127.0.0.1:0"),
                          capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 1 and "permissions" in done.stderr
    allow([daemon.data / part], 0o600)
    daemon.start()
    assert knowledge(taught) == before


def test_a_folder_that_turns_read_only_refuses_only_what_needs_a_new_file(taught):
    daemon, export = taught.daemon, taught.get("/export")
    everything = [daemon.data, *daemon.data.rglob("*")]
    allow(everything, 0o400)
    for refusal in (Environment(daemon, "new").put(expect=503), taught.delete(expect=503),
                    taught.post("/import?replace=true", export, expect=503),
                    taught.get("/export", expect=503)):
        assert "permissions" in refusal["detail"]
    assert taught.teach(pictures.frames(["hall"]))["state"] == "learned"
    before = knowledge(taught)
    daemon.kill()
    allow(everything, 0o600)
    daemon.start()
    assert knowledge(taught) == before
    assert_sound(daemon)


@pytest.mark.parametrize("ending", [".db", ".db-wal"])
def test_a_read_only_store_is_backed_up_whole_and_serves_once_it_is_mended(taught, daemons, ending):
    daemon, before = taught.daemon, knowledge(taught)
    daemon.kill()  # so that what was taught is only in the log
    path = store_path(taught).with_suffix(ending)
    allow([path], 0o400)
    daemon.start()
    assert "permissions" in taught.get(expect=503)["detail"]

    restored = restore_backup(daemon, daemons(start=False))
    assert knowledge(Environment(restored, "lab")) == before

    allow([path], 0o600)
    wait_until(lambda: taught.request("GET").status == 200, "the store to be loaded")
    assert knowledge(taught) == before
    assert taught.teach(pictures.frames(["hall"]))["state"] == "learned"
    assert daemon.log.count("cannot be loaded") == 1
