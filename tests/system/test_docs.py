"""The manual is true: its examples run, its links lead somewhere, and the code has its layers.

Every sh or console block is run, unless it is named in ELSEWHERE. A page's blocks share one shell
and one daemon, but for a section that makes a token, which has its own."""

import contextlib
import json
import os
import re
import shlex
import signal
import subprocess

import pytest

import manual
import pictures
from cli import PLACES, Toposctl, write_folder
from contract import ROOT, check_reply
from harness import BUILD, PATIENCE, SANITIZER_REPORT

# Blocks that are not run here, by a pattern that they hold.
ELSEWHERE = {
    r"scripts/|make .*install|dpkg-buildpackage": "test_scripts.py and scripts/check-release",
    r"pip install": "test_python.py, which also runs the Python blocks",
    r"topos_node": "test_ros.py, since these run until interrupted",
    r"toposctl move": "test_cli_move.py, which has the proxy",
    r"tests/bench/|make bench": "benchmarks, which take minutes",
    r"systemctl": "these need a running systemd; test_operations.py checks the units",
    r"\[--listen": "a synopsis",
}

# What differs between a reader's machine and a test's.
STAND_INS = [
    (r"\b(localhost|127\.0\.0\.1|0\.0\.0\.0|server|server\.lan):7450", "127.0.0.1:$PORT"),
    (r"DNS:server\.lan", "IP:127.0.0.1"),
    (r"\bbuild/", ""),
    (r"(sudo -u topos )?toposd --data (/var/lib/topos|data)\b", 'toposd --data "$DATA"'),
    (r"(?m)^toposd .*&$",  # a reader is slower to type than the daemon is to start
     r"\g<0> until (: </dev/tcp/127.0.0.1/$PORT) 2>/dev/null; do kill -0 $!; sleep 0.05; done"),
    (r"(?m)^toposctl grant .*", r"TOPOS_TOKEN=$(\g<0>)"),
    (r"Bearer TOKEN", "Bearer $TOPOS_TOKEN"),
    (r"topos-eval simulate \w+", r"\g<0> --frames 20 --width 64"),
]

BLOCKS = list(manual.blocks())
SHELL = [block for block in BLOCKS if block.language in ("sh", "console")]


def scripts():
    found = {}
    alone = {(block.page, block.section) for block in SHELL if "--create-admin-token" in block.text}
    for block in SHELL:
        if not any(re.search(pattern, block.text) for pattern in ELSEWHERE):
            name = block.page + f"#{block.section}" * ((block.page, block.section) in alone)
            found[name] = found.get(name, "") + block.commands
    return found


SCRIPTS = scripts()


def example(page, language):
    return next(block.text for block in BLOCKS if (block.page, block.language) == (page, language))


def write_video(path):
    frames = b"".join(pictures.picture(place, view) for place in PLACES for view in range(3))
    subprocess.run(["ffmpeg", "-loglevel", "error", "-f", "mjpeg", "-framerate", "0.1", "-i", "-",
                    "-c:v", "mpeg4", "-q:v", "2", path], input=frames, check=True)


@pytest.fixture(scope="module")
def readers_files(tmp_path_factory):
    """The files that the examples suppose their reader to have."""
    folder = tmp_path_factory.mktemp("reader")
    views = {"k1": ("kitchen", 0), "k2": ("kitchen", 1), "c1": ("corridor", 0),
             "o1": ("office", 0), "o2": ("office", 1), "frame": ("kitchen", 0)}
    for name, view in views.items():
        (folder / f"{name}.jpg").write_bytes(pictures.picture(*view))
    (folder / "frame.raw").write_bytes(pictures.pixels("kitchen").convert("L").tobytes())
    for name in "pictures", "monday":
        write_folder(folder / name)
    for name in "other-pictures", "tuesday":
        write_folder(folder / name, views=[30, 31])
    write_video(folder / "tour.mp4")
    (folder / "ranges.csv").write_text(example("toposctl.md", "csv"))
    (folder / "rooms.json").write_text(example("toposctl.md", "json"))
    (folder / "poses.csv").write_text("time,x,y\n" + "".join(
        f"2027-01-02T10:{t // 60:02}:{t % 60:02}Z,{t / 8},1\n" for t in range(90)))
    (folder / ".curlrc").write_text("fail-with-body\nsilent\nshow-error\nnoproxy = *\n")
    return list(folder.iterdir())


def prepare(daemon, script):
    """Gives the daemon the past that a script supposes."""
    if "history lab 17" in script:
        lab = daemon.create("lab")
        for room in range(17):
            lab.teach(pictures.frames([f"room {room}"], range(2)))
    elif "toposd" in script:
        daemon.create("lab").teach(pictures.frames())
    if re.search(r"toposd .*&$", script, re.MULTILINE):
        daemon.stop()


@pytest.mark.parametrize("name", SCRIPTS)
def test_the_examples_succeed(name, daemon, readers_files, tmp_path):
    script = SCRIPTS[name]
    assert script, "the block has no command"
    prepare(daemon, script)
    for pattern, replacement in STAND_INS:
        script = re.sub(pattern, replacement, script)
    assert not re.search(r":745\d|0\.0\.0\.0|sudo|/var/|/etc/", script), "it would leave the test"
    for path in readers_files:
        (tmp_path / path.name).symlink_to(path)

    ending = "trap 'for job in $(jobs -p); do kill $job; wait $job; done' EXIT\n"
    env = Toposctl(daemon.url, DATA=str(daemon.data), PORT=str(daemon.port),
                   CURL_HOME=str(tmp_path), PATH=f"{BUILD}:{os.environ['PATH']}").env
    shell = subprocess.Popen(
        ["bash", "-exc", ending + script], cwd=tmp_path, env=env, stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace",
        start_new_session=True)
    try:
        output, _ = shell.communicate(timeout=5 * PATIENCE)
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
    assert shell.returncode == 0 and not SANITIZER_REPORT.search(output), output[-4000:]


def test_no_example_is_passed_over_by_mistake():
    assert {block.language for block in BLOCKS} <= {"sh", "console", "python", "json", "csv", "ini"}
    assert {block.page for block in BLOCKS if block.language == "python"} == {"python.md"}
    assert [p for p in ELSEWHERE if not any(re.search(p, block.text) for block in SHELL)] == []
    for page in manual.PAGES:
        assert not re.search(r"(?m)^ {4}(curl|topos)", manual.prose(page.read_text())), page


def test_the_predictions_shown_follow_the_schema():
    shown = [block.text for block in BLOCKS
             if block.language == "json" and "candidates" in json.loads(block.text)]
    assert shown
    for text in shown:
        check_reply("POST", "/v1/environments/lab/predict", 200, "application/json", text.encode())


def test_toposctl_understands_the_commands_in_its_tables(daemon, tmp_path):
    page = (ROOT / "docs/toposctl.md").read_text()
    commands = re.findall(r"(?m)^\|.*\| `toposctl ([^`]*)`", page)
    assert len(commands) > 10
    for command in commands:
        process = Toposctl(daemon.url).start(*shlex.split(command), cwd=tmp_path)
        _, complaint = process.communicate(timeout=PATIENCE)
        assert process.returncode in (0, 1), f"{command}: {complaint}"


@pytest.mark.parametrize("page", manual.PAGES, ids=lambda page: page.name)
def test_every_link_resolves(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", manual.prose(page.read_text())):
        file, _, section = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or section and section not in manual.anchors(target.read_text()):
            broken.append(link)
    assert broken == []


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in manual.PAGES[1:] if f"(docs/{page.name}" not in readme] == []


def includes(folder):
    for path in folder.rglob("*.[ch]"):
        for included in re.findall(r'(?m)^#\s*include "([^"/]+)/', path.read_text()):
            yield str(path.relative_to(ROOT)), included


def test_includes_follow_the_layers():
    table = (ROOT / "docs/architecture.md").read_text().partition("| Folder |")[2].split("\n\n")[0]
    layers = re.findall(r"(?m)^\| `(\w+)` \|", table)
    assert set(layers) == {path.parent.name for path in ROOT.glob("src/*/part.am")}
    allowed = {f"src/{layer}": layers[:index + 1] for index, layer in enumerate(layers)}
    allowed["clients"] = ["base", "dataset"]
    assert [(path, included) for folder, above in allowed.items()
            for path, included in includes(ROOT / folder) if included not in above] == []
