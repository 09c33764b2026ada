"""Running from a checkout, installing, and making the tarball."""

import contextlib
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from cli import Toposctl, write_folder
from contract import ROOT
from harness import BUILD, PATIENCE, SANITIZER_REPORT, program, wait_until


def processes_of(session):
    """Those that still run. An orphan that has ended may wait a while to be reaped."""
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            state, _, _, its_session = path.read_text().rpartition(")")[2].split()[:4]
            if state != "Z" and int(its_session) == session:
                found.append(int(path.parent.name))
    return found


class Run:
    """scripts/run in a session of its own, as in a terminal."""

    def __init__(self, folder, *arguments):
        self.log, self.scratch = folder / "log", folder / "scratch"
        self.scratch.mkdir(exist_ok=True)
        # MAKEFLAGS=n, since other tests are using the programs and they must not be rebuilt.
        env = Toposctl("", TOPOS_BUILD=str(BUILD), TOPOS_LISTEN="127.0.0.1:0", MAKEFLAGS="n",
                       TMPDIR=str(self.scratch)).env
        with open(self.log, "wb") as log:
            self.process = subprocess.Popen(
                ["env", "--default-signal=INT", ROOT / "scripts/run", *arguments], env=env,
                stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in processes_of(self.process.pid):
            os.kill(process, signal.SIGKILL)
        self.process.wait()

    def says(self, pattern):
        def said():
            assert self.process.poll() is None, self.log.read_text()
            return re.search(pattern, self.log.read_text())
        return wait_until(said, pattern)

    def client(self):
        return Toposctl(self.says(r"The dashboard is at (\S+)/ ")[1])

    def ends(self, status):
        assert self.process.wait(PATIENCE) == status, self.log.read_text()
        wait_until(lambda: not processes_of(self.process.pid), "its processes to end")
        assert not SANITIZER_REPORT.search(self.log.read_text())
        assert list(self.scratch.iterdir()) == []

    def interrupt(self):
        os.killpg(self.process.pid, signal.SIGINT)
        self.ends(0)


def test_run_serves_until_interrupted_and_keeps_what_it_was_taught(tmp_path):
    site = write_folder(tmp_path / "site")
    with Run(tmp_path, "--data", tmp_path / "data") as run:
        run.client()("create", "lab")
        run.client()("teach", "lab", site)
        run.interrupt()
    with Run(tmp_path, "--data", tmp_path / "data") as run:
        assert run.client().json("test", "lab", site)["accuracy"] == 1
        run.interrupt()


def test_run_fails_with_the_daemons_words_if_that_cannot_start(tmp_path):
    with Run(tmp_path, "--data", tmp_path / "data", "--no-such-option") as run:
        run.ends(2)
        assert "no-such-option" in run.log.read_text()


def test_the_demo_tells_both_robots_where_they_are(tmp_path):
    with Run(tmp_path, "--demo") as run:
        run.says("new paths")
        for robot in "tall", "short":
            run.says(rf"(?m)^ +\d+ +{robot} +(\w+) +\1$")
        run.interrupt()


def test_the_demo_can_be_interrupted_before_it_is_ready(tmp_path):
    with Run(tmp_path, "--demo") as run:
        run.says("Filming")
        run.interrupt()
        assert "Teaching" not in run.log.read_text()


def make(*arguments):
    done = subprocess.run(["make", "-s", "-C", BUILD, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_edited_settings_outlast_installing_and_uninstalling(tmp_path):
    make("install-data", f"DESTDIR={tmp_path}")
    [settings] = tmp_path.rglob("toposd.ini")
    assert settings.read_text() == (ROOT / "etc/toposd.ini").read_text()
    settings.write_text("threads = 1\n")
    make("install-data", f"DESTDIR={tmp_path}")
    make("uninstall-local", f"DESTDIR={tmp_path}")
    assert settings.read_text() == "threads = 1\n"


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")
def test_the_tarball_holds_every_tracked_file(tmp_path):
    make("distdir", f"distdir={tmp_path}/topos")  # its hook compares them
    assert (tmp_path / "topos/configure").exists()


def test_every_file_gives_the_same_version():
    version = subprocess.check_output([program("toposd"), "--version"], text=True).split()[-1]
    for file, form in [("debian/changelog", "topos ({})"), ("clients/ros/package.xml", ">{}<"),
                       ("clients/python/pyproject.toml", 'version = "{}"')]:
        assert form.format(version) in (ROOT / file).read_text(), file
