"""One HTTP/1.1 connection that is kept alive.

http.client is not used, since it doubles what the client adds to a prediction.
"""

from __future__ import annotations

import socket
import ssl
from typing import NamedTuple

LONGEST_LINE = 65536


class Reply(NamedTuple):
    status: int
    headers: dict[bytes, bytes]  # names are in lower case
    body: bytes


class Connection:
    """For one thread at a time. Every failure is an OSError, after which it must be closed."""

    def __init__(self, host: str, port: int, tls: ssl.SSLContext | None, timeout: float) -> None:
        plain = socket.create_connection((host, port), timeout)
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket = tls.wrap_socket(plain, server_hostname=host) if tls else plain
        self._reader = self._socket.makefile("rb")
        self.reusable = True

    def close(self) -> None:
        self._reader.close()
        self._socket.close()

    def exchange(self, request: bytes, timeout: float) -> Reply:
        """`timeout` is the longest silence, in seconds."""
        if timeout != self._socket.gettimeout():
            self._socket.settimeout(timeout)
        try:
            self._send(memoryview(request))
        except (ConnectionError, ssl.SSLEOFError):
            self.reusable = False  # a server that hangs up on a body may first have said why
        try:
            return self._read_reply()
        except (ValueError, IndexError):
            raise ConnectionError("the reply is not HTTP") from None

    def _send(self, rest: memoryview) -> None:
        # sendall() would hold a whole upload to the timeout, however slow the link.
        while rest:
            rest = rest[self._socket.send(rest[:1 << 20]):]

    def _read_line(self) -> bytes:
        line = self._reader.readline(LONGEST_LINE)
        if not line.endswith(b"\n"):
            raise ConnectionError("the connection was closed")
        return line.rstrip()

    def _read_exactly(self, size: int) -> bytes:
        data = self._reader.read(size)
        if len(data) != size:
            raise ConnectionError("the reply was cut short")
        return data

    def _read_headers(self) -> dict[bytes, bytes]:
        headers = {}
        while line := self._read_line():
            name, _, value = line.partition(b":")
            headers[name.lower()] = value.strip()
        return headers

    def _read_chunks(self) -> bytes:
        chunks = []
        while size := int(self._read_line().partition(b";")[0], 16):
            chunks.append(self._read_exactly(size))
            self._read_line()
        self._read_headers()
        return b"".join(chunks)

    def _read_reply(self) -> Reply:
        status = 100
        while status < 200:  # a proxy may send interim replies unasked
            status = int(self._read_line().split()[1])
            headers = self._read_headers()
        if headers.get(b"connection", b"").lower() == b"close":
            self.reusable = False
        if status in (204, 304):
            return Reply(status, headers, b"")
        if b"transfer-encoding" in headers:
            return Reply(status, headers, self._read_chunks())
        if b"content-length" in headers:
            return Reply(status, headers, self._read_exactly(int(headers[b"content-length"])))
        self.reusable = False
        return Reply(status, headers, self._reader.read())
