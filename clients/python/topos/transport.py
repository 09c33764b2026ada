"""Gets a request to the server: connections, TLS, the token, and when to try again."""

from __future__ import annotations

import json
import logging
import os
import random
import socket
import ssl
import time
import urllib.parse
import weakref
from typing import Any, Mapping, NamedTuple

from .connection import Connection, Reply
from .errors import Busy, Error, Refused, Unreachable

FIRST_PAUSE, LONGEST_PAUSE = 0.1, 5.0  # seconds between attempts
LEARNING_TIMEOUT = 900.0  # seconds of silence that a call which waits for learning may take
NOT_DONE = (429, 503)
GATEWAY_FAILED = (408, 502, 504)

log = logging.getLogger("topos")


class Request(NamedTuple):
    method: str
    path: str
    params: Mapping[str, Any] = {}  # those that are None are left out, as are such headers
    body: bytes = b""
    headers: Mapping[str, str | None] = {}
    repeatable: bool = True  # whether doing it twice is harmless
    learns: bool = False


class Setback(NamedTuple):
    """An attempt that failed, and the least pause before the next, or None to give up."""

    error: Error
    pause: float | None


def quote(value: Any) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return urllib.parse.quote(text, safe="")


def header_line(name: str, value: str) -> str:
    if not value.isprintable():
        raise ValueError(f"the {name} header cannot hold line breaks or control characters")
    return f"{name}: {value}\r\n"


def problem_detail(reply: Reply) -> str:
    try:
        return str(json.loads(reply.body)["detail"])
    except (ValueError, KeyError, TypeError):  # a proxy's own page
        return f"the server answered {reply.status}: {reply.body[:200].decode(errors='replace')}"


def close_all(connections: list[Connection]) -> None:
    while connections:
        connections.pop().close()


class Transport:
    """Thread-safe: each call in flight has a connection to itself."""

    def __init__(self, url: str, token: str | None, cacert: str | os.PathLike[str] | None,
                 timeout: float, patience: float) -> None:
        self.url = url if "://" in url else f"http://{url}"
        parts = urllib.parse.urlsplit(self.url)
        if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
            raise ValueError("the server's URL must be like http://host:7450 or https://host")
        secure = parts.scheme == "https"
        self._address = parts.hostname, parts.port or (443 if secure else 80)
        self._tls = ssl.create_default_context(cafile=cacert) if secure else None
        self._prefix = parts.path.rstrip("/")
        self._headers = header_line("Host", parts.netloc)
        if token:
            self._headers += header_line("Authorization", f"Bearer {token.strip()}")
        self._timeout, self._patience = timeout, patience
        self._idle: list[Connection] = []
        self._process = os.getpid()
        weakref.finalize(self, close_all, self._idle)

    def close(self) -> None:
        close_all(self._idle)

    def call(self, request: Request) -> Any:
        """Gives the reply's JSON, or its bytes if it is not JSON."""
        encoded = self._encode(request)
        deadline, backoff = None, FIRST_PAUSE
        while isinstance(outcome := self._attempt(request, encoded), Setback):
            deadline = deadline or time.monotonic() + self._patience
            left = deadline - time.monotonic()
            if outcome.pause is None or outcome.pause >= left:
                raise outcome.error
            if backoff == FIRST_PAUSE:
                log.warning("%s; retrying for up to %g s", outcome.error, self._patience)
            # The random part keeps a fleet from coming back all at once.
            time.sleep(min(left, outcome.pause + backoff * random.uniform(0.5, 1)))
            backoff = min(2 * backoff, LONGEST_PAUSE)
        is_json = b"json" in outcome.headers.get(b"content-type", b"")
        return json.loads(outcome.body.decode()) if is_json else outcome.body

    def _encode(self, request: Request) -> bytes:
        if " " in request.path or not request.path.isprintable():
            raise ValueError(f"the path {request.path!r} must be percent-encoded")
        query = "&".join([f"{quote(name)}={quote(value)}"
                          for name, value in request.params.items() if value is not None])
        headers = "".join([header_line(name, value)
                           for name, value in request.headers.items() if value is not None])
        return (f"{request.method} {self._prefix}{request.path}{query and '?'}{query} HTTP/1.1\r\n"
                f"{self._headers}{headers}Content-Length: {len(request.body)}\r\n\r\n"
                ).encode() + request.body

    def _attempt(self, request: Request, encoded: bytes) -> Reply | Setback:
        # The server may have closed an idle connection, and then there is no telling whether it
        # saw the request. So only what can be repeated risks one.
        idle = self._take_idle() if request.repeatable else None
        try:
            connection = idle or Connection(*self._address, self._tls, self._timeout)
        except OSError as cause:
            untrusted = isinstance(cause, ssl.SSLCertVerificationError)
            return Setback(Unreachable(f"cannot reach {self.url}: {cause}"),
                           None if untrusted else 0)
        try:
            return self._judge(request, self._exchange(connection, request, encoded))
        except OSError as cause:
            if idle and not isinstance(cause, socket.timeout):
                return self._attempt(request, encoded)
            return self._unanswered(request, str(cause))

    def _take_idle(self) -> Connection | None:
        if self._process != os.getpid():  # after a fork, they are the parent's
            self._process = os.getpid()
            self.close()
        try:
            return self._idle.pop()
        except IndexError:
            return None

    def _exchange(self, connection: Connection, request: Request, encoded: bytes) -> Reply:
        timeout = max(self._timeout, LEARNING_TIMEOUT) if request.learns else self._timeout
        try:
            reply = connection.exchange(encoded, timeout)
        except BaseException:
            connection.close()
            raise
        if connection.reusable and request.repeatable:
            self._idle.append(connection)
        else:
            connection.close()
        return reply

    def _unanswered(self, request: Request, cause: str) -> Setback:
        message = f"no answer from {self.url}: {cause}"
        if request.repeatable:
            return Setback(Unreachable(message), 0)
        return Setback(Unreachable(f"{message}; it may have been done, so look before repeating"),
                       None)

    def _judge(self, request: Request, reply: Reply) -> Reply | Setback:
        if reply.status < 300:
            return reply
        detail = problem_detail(reply)
        if reply.status in NOT_DONE:
            seconds = reply.headers.get(b"retry-after", b"")
            return Setback(Busy(detail), int(seconds) if seconds.isdigit() else 0)
        if reply.status in GATEWAY_FAILED:
            return self._unanswered(request, detail)
        return Setback(Refused(reply.status, detail), None)
