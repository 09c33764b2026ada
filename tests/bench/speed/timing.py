"""Timed requests, as a user would make them. Bodies are built before the clock starts."""

import base64
import http.client
import json
import re
import socket
import statistics
import time
from collections import Counter, namedtuple
from pathlib import Path

from harness import multipart

# `stages` has the milliseconds of the Server-Timing header.
Timed = namedtuple("Timed", "ms stages json")


def seconds(function, *arguments, **options):
    start = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - start


def median_ms(function, *arguments, repeats=9, **options):
    return 1000 * statistics.median(seconds(function, *arguments, **options)
                                    for _ in range(repeats))


def resident_mb(daemon, field="VmRSS"):
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(re.search(rf"{field}:\s*(\d+) kB", status)[1]) / 1024


def as_form(frames):
    return multipart(frames)


def as_json(frames):
    listed = [{"place": frame.place, "name": frame.name,
               "image": base64.b64encode(frame.image).decode()} for frame in frames]
    return {"body": json.dumps({"frames": listed}).encode(),
            "headers": {"Content-Type": "application/json"}}


class Connection:
    """Python's http.client, which sets TCP_NODELAY, kept alive to one environment."""

    def __init__(self, environment):
        self.path = environment.path
        self.http = http.client.HTTPConnection("127.0.0.1", environment.daemon.port)
        self.http.connect()

    def post(self, path, body, headers=None):
        start = time.perf_counter()
        self.http.request("POST", self.path + path, body, headers or {})
        response = self.http.getresponse()
        reply = json.loads(response.read())
        ms = 1000 * (time.perf_counter() - start)
        assert response.status < 300, reply
        stages = re.findall(r"(\w+);dur=([\d.]+)", response.getheader("Server-Timing", ""))
        return Timed(ms, Counter({name: float(spent) for name, spent in stages}), reply)

    def teach(self, batches, write=as_form):
        """The total over the batches, with the last reply."""
        steps = [self.post("/batches", **request) for request in list(map(write, batches))]
        return Timed(sum(step.ms for step in steps),
                     sum((step.stages for step in steps), Counter()), steps[-1].json)

    def predict(self, bodies, query="", headers=None):
        """The medians over the bodies, with all the replies."""
        calls = [self.post("/predict" + query, body, headers) for body in bodies]
        stages = {name: statistics.median(call.stages[name] for call in calls)
                  for name in calls[0].stages}
        return Timed(statistics.median(call.ms for call in calls), Counter(stages),
                     [call.json for call in calls])


class Socket:
    """Predictions on a plain socket, which costs a client what one in C would pay."""

    def __init__(self, environment):
        self.head = f"POST {environment.path}/predict HTTP/1.1\r\nHost: localhost\r\n".encode()
        self.socket = socket.create_connection(("127.0.0.1", environment.daemon.port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def fileno(self):
        return self.socket.fileno()

    def send(self, image):
        self.socket.sendall(b"%sContent-Length: %d\r\n\r\n%s" % (self.head, len(image), image))

    def receive(self):
        reply = b""
        while not reply.endswith(b"}\n"):
            piece = self.socket.recv(1 << 16)
            assert piece, "the daemon hung up"
            reply += piece
        assert reply.startswith(b"HTTP/1.1 200"), reply
        return reply.partition(b"\r\n\r\n")[2]

    def predict(self, image):
        self.send(image)
        return json.loads(self.receive())


def taught(daemon, name, batches, **settings):
    environment = daemon.create(name, **settings)
    Connection(environment).teach(batches)
    return environment


def images_of(frames):
    return [frame.image for frame in frames]
