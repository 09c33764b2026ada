"""Running the daemon: its configuration, its checks, systemd, metrics and logs."""

import re
import socket
import stat
import subprocess
from pathlib import Path

import pytest

from contract import ROOT
from harness import BUILD, PATIENCE, program
from pictures import picture

needs_systemd = pytest.mark.skipif(
    "#define HAVE_SYSTEMD" not in (BUILD / "config.h").read_text()
    if (BUILD / "config.h").exists() else False, reason="built without libsystemd")

CLEAN = """listen = 127.0.0.1:8000
data = state/topos
max_connections = 200
cache_seconds = 2.5
cors_origins = https://a.example https://b.example
"""
SAVED = {
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR, and no last line end": CLEAN.replace("\n", "\r").strip(),
    "indented, with empty lines": CLEAN.replace("\n", "\n\n\t "),
    "tabs and no-break spaces": CLEAN.replace(" = ", "\t=\u00a0"),
    "title and sections": "Topos at the lab\n[Server]\n" + CLEAN.replace("max_", "[Limits]\nmax_"),
    "other case": CLEAN.replace("max_connections", "Max-Connections"),
    "comments": "# " + "long " * 60 + "\n" + CLEAN.replace("\n", " # why\n", 2) + "; end",
    "semicolons": CLEAN.replace("\n", ";\n"),
    "quotes": re.sub("= (.*)", r'= "\1"', CLEAN),
    "decimal comma": CLEAN.replace("2.5", "2,5"),
    "colons": CLEAN.replace(" = ", ": "),
    "backslashes": CLEAN.replace("state/", "state\\"),
    "a list over lines": CLEAN.replace("example h", "example\ncors_origins = h"),
}


def toposd(*arguments):
    return subprocess.run([program("toposd"), *arguments], capture_output=True, text=True,
                          timeout=PATIENCE)


def check_config(folder, content, *arguments):
    (folder / "toposd.ini").write_bytes(content if isinstance(content, bytes) else content.encode())
    return toposd("--config", str(folder / "toposd.ini"), "--check-config", *arguments)


@pytest.mark.parametrize("case", SAVED)
def test_a_configuration_means_the_same_however_it_is_saved(tmp_path, case):
    clean = check_config(tmp_path, CLEAN).stdout
    assert "max_connections = 200\n" in clean and f"data = {tmp_path}/state/topos\n" in clean
    assert check_config(tmp_path, SAVED[case]).stdout == clean


@pytest.mark.parametrize("content, cause", [
    ("threads = 1\nmax_conections = 9", 'line 2: "max_conections"'),
    ("threads 1", "line 1"),
    ("treads 1", "line 1"),
    ("max_connections = 1,000", "whole number"),
    ("cache_seconds = 1,500", "1,500"),
    ("threads = 1\nthreads = 2", "second time"),
    ("data = " + "x" * 300, "longer"),
    ("data = caf\xe9".encode("latin-1"), "UTF-8"),
    (CLEAN.encode("utf-16"), "UTF-8"),
    ("listen = 7450", "address and a port"),
    ("cors_origins = https://a.example/", "not an origin"),
    ("tls_key = key.pem", "tls_certificate"),
])
def test_a_bad_configuration_is_refused_with_its_cause(tmp_path, content, cause):
    done = check_config(tmp_path, content)
    assert done.returncode and cause in done.stderr


def test_the_command_line_outranks_the_file(tmp_path):
    assert "max_connections = 50\n" in check_config(tmp_path, CLEAN, "--max-connections=50").stdout


def test_the_sample_configuration_shows_every_default(tmp_path):
    sample = (ROOT / "etc/toposd.ini").read_text()
    defaults = toposd("--check-config").stdout
    assert "listen = 127.0.0.1:7450\n" in defaults
    assert check_config(tmp_path, sample).stdout == defaults
    assert sorted(re.findall(r"^;(\w.*)", sample, re.M)) == sorted(defaults.splitlines())


def test_a_second_daemon_gets_neither_the_folder_nor_the_port(daemon, daemons):
    assert stat.S_IMODE(daemon.data.stat().st_mode) == 0o700
    done = daemon.run("--listen", "127.0.0.1:0")
    assert done.returncode == 1 and "another toposd" in done.stderr
    done = daemons(start=False).run("--listen", f"127.0.0.1:{daemon.port}")
    assert done.returncode == 1 and "in use" in done.stderr


def test_the_offline_check_tells_a_damaged_store_from_a_sound_one(taught):
    daemon = taught.daemon
    daemon.stop()
    assert (daemon.run("--check-store").returncode, daemon.run("--check-store").stdout) == \
        (0, "lab: ok\n")
    store = daemon.data / "environments/lab.db"
    store.write_bytes(store.read_bytes()[:20000])
    done = daemon.run("--check-store")
    assert done.returncode == 1 and "damaged" in done.stdout
    assert b'topos_environment_up{environment="lab"} 0' in daemon.start().get("/metrics")


def test_a_data_folder_whose_name_looks_like_a_uri_is_a_folder(daemons, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    daemon = daemons(start=False)
    daemon.data = Path("file:data")
    daemon.start().create()
    assert b"environments/lab.db" in daemon.get("/v1/backup")
    assert (tmp_path / "file:data/environments/lab.db").exists()


def test_metrics_count_what_happened_and_pass_promtool(taught):
    taught.predict(picture("office"))
    taught.post("/predict", b"", expect=400)
    taught.daemon.get("/nowhere", expect=404)
    text = taught.daemon.get("/metrics").decode()
    subprocess.run(["promtool", "check", "metrics"], input=text, text=True, check=True)
    values = {name: float(value) for name, value in re.findall(r"^topos_(\S+) (\S+)", text, re.M)}
    route = 'method="POST",route="/v1/environments/{name}/predict"'
    assert values[f'http_requests_total{{{route},code="200"}}'] == 1
    assert values[f'http_requests_total{{{route},code="400"}}'] == 1
    assert values[f'http_request_duration_seconds_bucket{{{route},le="+Inf"}}'] == 2
    assert values['support_vectors{environment="lab"}'] == taught.get()["support_vectors"]
    assert values['stage_seconds_total{work="predict",stage="decode"}'] > 0
    assert values["predictions_total"] == 1 and "nowhere" not in text


def test_logs_suit_journald_and_predictions_add_none(daemons):
    daemon = daemons(start=False)
    (daemon.folder / "log").touch()
    stream = (daemon.folder / "log").stat()
    daemon.env["JOURNAL_STREAM"] = f"{stream.st_dev}:{stream.st_ino}"
    daemon.start().create_admin_token()
    lab = daemon.create()
    before = lab.daemon.log
    lab.predict(picture("office"))
    assert lab.daemon.log == before and "PUT /v1/environments/lab by token 1" in before
    assert all(re.match(r"<\d>\w", line) for line in before.splitlines())


def test_a_log_that_goes_elsewhere_than_the_inherited_journal_has_times(daemons):
    assert re.match(r"\d{4}-\S+Z info ", daemons(env={"JOURNAL_STREAM": "8:1"}).log)


@needs_systemd
def test_systemd_starts_it_on_demand_and_hears_from_it(daemons, tmp_path):
    daemon = daemons(start=False)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        daemon.port = probe.getsockname()[1]
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(f"\0topos-test-{daemon.port}")
        manager.settimeout(PATIENCE)
        daemon.process = subprocess.Popen(
            ["systemd-socket-activate", "-l", f"127.0.0.1:{daemon.port}", "-E",
             f"NOTIFY_SOCKET=@topos-test-{daemon.port}", "-E", "WATCHDOG_USEC=60000000",
             *daemon.command("--listen", "127.0.0.1:0")], stderr=subprocess.PIPE)
        assert b"Listening" in daemon.process.stderr.readline()
        daemon.get("/healthz")
        assert [manager.recv(99), manager.recv(99)] == [b"READY=1", b"WATCHDOG=1"]
        daemon.stop()
        assert b"STOPPING=1" in iter(lambda: manager.recv(99), None)


@needs_systemd
@pytest.mark.parametrize("kind, count, cause", [
    (socket.SOCK_DGRAM, "1", "ListenStream="), (socket.SOCK_STREAM, "1", "Accept="),
    (socket.SOCK_STREAM, "one", "LISTEN_FDS")])
def test_a_passed_socket_that_cannot_accept_is_refused(daemons, kind, count, cause):
    script = f'LISTEN_PID=$$ LISTEN_FDS={count} exec "$@" 3<&0'
    daemon = daemons(start=False, prefix=["sh", "-c", script, "sh"])
    with socket.socket(type=kind) as passed:
        passed.bind(("127.0.0.1", 0))
        done = subprocess.run(daemon.prefix + daemon.command("--listen", "127.0.0.1:0"),
                              stdin=passed, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 1 and cause in done.stderr


def test_the_unit_is_hardened():
    subprocess.run(["systemd-analyze", "security", "--offline=true", "--threshold=20",
                    ROOT / "systemd/toposd.service"], check=True, capture_output=True)
