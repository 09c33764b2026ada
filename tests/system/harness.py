"""Runs the real toposd for a test, and talks to it."""

from __future__ import annotations

import csv
import http.client
import json as jsonlib
import os
import re
import select
import signal
import subprocess
import threading
import time
import urllib.parse
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from contract import ROOT, check_reply

BUILD = Path(os.environ.get("TOPOS_BUILD", ROOT / "build")).resolve()
SHARED = Path(os.environ.get("TOPOS_SHARED", ROOT.parent / "shared"))
PATIENCE = 300  # seconds; only a failing test waits this long
SANITIZER_REPORT = re.compile(r"\w+Sanitizer|runtime error:")
SANITIZED = any(re.search(rb"__[at]san_init", path.read_bytes()) for path in BUILD.glob("toposd"))
T = TypeVar("T")


def program(name: str) -> str:
    """The path of toposd, toposctl or topos-eval."""
    return str(BUILD / name)


def wait_until(condition: Callable[[], T], what: str = "the condition") -> T:
    """Polls until `condition` gives something true, and returns that."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return result


def quote(segment: str) -> str:
    return urllib.parse.quote(segment, safe="")


class Frame(NamedTuple):
    place: str
    name: str
    image: bytes


def read_manifest(path: Path) -> list[Frame]:
    with open(path, newline="") as rows:
        return [Frame(row["place"], row["file"], (path.parent / row["file"]).read_bytes())
                for row in csv.DictReader(rows)]


def multipart(parts: Iterable[tuple[str, str, bytes]]) -> dict[str, Any]:
    """Arguments for a request whose body is a form of (field, file name, content)."""
    body = b"".join(f'--cut-here\r\nContent-Disposition: form-data; name="{field}"; '
                    f'filename="{name}"\r\n\r\n'.encode() + content + b"\r\n"
                    for field, name, content in parts)
    return {"body": body + b"--cut-here--\r\n",
            "headers": {"Content-Type": "multipart/form-data; boundary=cut-here"}}


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self) -> Any:
        return jsonlib.loads(self.body)


class Calls:
    """get(), post() and the like take request()'s arguments, and give the reply's JSON, or its
    bytes if it is not JSON. They insist on the status `expect`, by default on any success."""

    def request(self, method: str, path: str = "", body: Any = None, **options: Any) -> Reply:
        raise NotImplementedError

    def call(self, method: str, path: str = "", body: Any = None, *, expect: int | None = None,
             **options: Any) -> Any:
        reply = self.request(method, path, body, **options)
        assert reply.status == expect if expect else reply.status < 300, \
            f"{method} {path} answered {reply.status}: {reply.body[:600]!r}"
        return reply.json if "json" in reply.headers.get("Content-Type", "") else reply.body

    def get(self, path: str = "", **options: Any) -> Any:
        return self.call("GET", path, **options)

    def post(self, path: str = "", body: Any = None, **options: Any) -> Any:
        return self.call("POST", path, body, **options)

    def put(self, path: str = "", body: Any = None, **options: Any) -> Any:
        return self.call("PUT", path, body, **options)

    def patch(self, path: str = "", body: Any = None, **options: Any) -> Any:
        return self.call("PATCH", path, body, **options)

    def delete(self, path: str = "", **options: Any) -> Any:
        return self.call("DELETE", path, **options)

    def items(self, path: str, **params: Any) -> list[Any]:
        """Every page of a list."""
        page = self.get(path, params=params)
        found = list(page["items"])
        while page["next"] is not None:
            page = self.get(path, params={**params, "after": page["next"]})
            found += page["items"]
        return found


class Daemon(Calls):
    """A toposd on a free loopback port, which it keeps across restarts.

    `config` becomes its INI file; `prefix` is a command to run it under, which must exec it.
    As a context manager it starts, and at the end stops and checks that it stopped cleanly."""

    def __init__(self, folder: Path, config: Mapping[str, Any] | None = None, *,
                 env: Mapping[str, str] | None = None, prefix: Sequence[str] = ()) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.data = folder, folder / "data"
        self.config, self.env, self.prefix = dict(config or {}), dict(env or {}), list(prefix)
        self.port = 0
        self.token: str | None = None  # sent with every request
        self.process: subprocess.Popen[bytes] | None = None
        self._connections: dict[int, http.client.HTTPConnection] = {}

    def __enter__(self) -> Daemon:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self) -> str:
        """All that it has logged, over every start."""
        path = self.folder / "log"
        return path.read_text(errors="replace") if path.exists() else ""

    def command(self, *arguments: str) -> list[str]:
        config = self.folder / "toposd.ini"
        config.write_text("".join(f"{key} = {value}\n" for key, value in self.config.items()))
        return [program("toposd"), "--data", str(self.data), "--config", str(config), *arguments]

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        """Runs another toposd on this data folder to its end, as for --check-store."""
        done = subprocess.run(self.command(*arguments), capture_output=True, text=True,
                              timeout=PATIENCE)
        assert not SANITIZER_REPORT.search(done.stderr), done.stderr
        return done

    def create_admin_token(self) -> str:
        """Makes the daemon need tokens, and has later requests use this one."""
        done = self.run("--create-admin-token")
        assert done.returncode == 0, done.stderr
        self.token = done.stdout.strip()
        if self.process:
            wait_until(lambda: self.get("/v1/whoami")["tokens"], "the token to be noticed")
        return self.token

    def start(self) -> Daemon:
        assert not self.process, "it is running already"
        before = len(self.log)
        with open(self.folder / "log", "ab") as log:
            process = self.process = subprocess.Popen(
                self.prefix + self.command("--listen", f"127.0.0.1:{self.port}"),
                stdout=log, stderr=log, env={**os.environ, **self.env})

        def address() -> re.Match[str] | None:
            if process.poll() is not None:
                self.process = None
                raise AssertionError(f"toposd did not start:\n{self.log[before:]}")
            return re.search(r"listening on \S+:(\d+)\s", self.log[before:])

        found = wait_until(address, "toposd to listen")
        assert found
        self.port = int(found[1])
        return self

    def stop(self, how: int = signal.SIGTERM) -> None:
        """Fails on a sanitizer's report, or if it had died or does not end well."""
        process, self.process = self.process, None
        if not process:
            return
        process.send_signal(how)
        try:
            status = process.wait(PATIENCE)
        finally:
            process.kill()
            for connection in list(self._connections.values()):
                connection.close()
        assert not SANITIZER_REPORT.search(self.log), self.log[-12000:]
        assert status == (-how if how == signal.SIGKILL else 0), \
            f"toposd ended with {status}:\n{self.log[-4000:]}"

    def kill(self) -> None:
        self.stop(signal.SIGKILL)

    def restart(self) -> Daemon:
        self.stop()
        return self.start()

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)

    def request(self, method: str, path: str = "", body: Any = None, *, json: Any = None,
                params: Mapping[str, Any] | None = None, headers: Mapping[str, str] | None = None,
                token: str | None = None, check: bool = True, **unknown: Any) -> Reply:
        """Thread-safe. `token=""` sends none; `check=False` skips openapi.yaml, which is slow on
        long lists."""
        assert not unknown, unknown
        sent = dict(headers or {})
        if json is not None:
            body = jsonlib.dumps(json).encode()
            sent.setdefault("Content-Type", "application/json")
        if token := self.token if token is None else token:
            sent.setdefault("Authorization", f"Bearer {token}")
        if params:
            path += "?" + urllib.parse.urlencode(
                {k: str(v).lower() if isinstance(v, bool) else v for k, v in params.items()})
        connection = self._connections.setdefault(threading.get_ident(), self.connect())
        if connection.sock and select.select([connection.sock], [], [], 0)[0]:
            connection.close()  # the daemon has hung up since the last request
        try:
            connection.request(method, path, body, sent)
            response = connection.getresponse()
            reply = Reply(response.status, response.headers, response.read())
        except (OSError, http.client.HTTPException):
            connection.close()
            raise
        if check:
            check_reply(method, path, reply.status, reply.headers.get("Content-Type", ""),
                        reply.body)
        return reply

    def create(self, name: str = "lab", **settings: Any) -> Environment:
        environment = Environment(self, name)
        environment.put(json=settings, expect=201)
        return environment


class Environment(Calls):
    """Calls whose paths are relative to one environment, as in get("/vectors")."""

    def __init__(self, daemon: Daemon, name: str) -> None:
        self.daemon, self.name, self.path = daemon, name, f"/v1/environments/{name}"

    @property
    def url(self) -> str:
        return self.daemon.url + self.path

    def request(self, method: str, path: str = "", body: Any = None, **options: Any) -> Reply:
        return self.daemon.request(method, self.path + path, body, **options)

    def teach(self, frames: list[dict[str, Any]], **params: Any) -> Any:
        """Teaches frames such as pictures.frames() gives, and returns the batch."""
        return self.post("/batches", json={"frames": frames}, params=params)

    def predict(self, image: bytes, **params: Any) -> Any:
        return self.post("/predict", image, params=params)
