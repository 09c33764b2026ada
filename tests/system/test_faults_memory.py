"""The stated limits, reached and passed, in a daemon whose memory is capped."""

import concurrent.futures
import contextlib
import functools
import resource
import socket
import struct
import zlib

import pytest

import pictures
from harness import PATIENCE, SANITIZED, multipart, wait_until
from knowledge import assert_sound

MB = 1 << 20


def chunk(kind, content):
    return struct.pack(">I", len(content)) + kind + content + \
        struct.pack(">I", zlib.crc32(kind + content))


@functools.lru_cache(maxsize=None)
def striped_png(width, height, depth=8, alpha=False):
    """A small file that takes much memory to decode."""
    size, packer = width * (3 + alpha) * depth // 8, zlib.compressobj(1)
    rows = b"".join(packer.compress(b"\0" + bytes([row * 8 // height % 2 * 255]) * size)
                    for row in range(height)) + packer.flush()
    header = struct.pack(">IIBBBBB", width, height, depth, 6 if alpha else 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + \
        chunk(b"IEND", b"")


def at_once(calls):
    with concurrent.futures.ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(lambda call: call(), calls))


def peak_megabytes(daemon):
    with open(f"/proc/{daemon.process.pid}/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) >> 10


@pytest.fixture
def capped(request, daemons):
    """A taught environment under 1.5 GB of addresses, or of data, that must outlast the test."""
    if SANITIZED:
        pytest.skip("a sanitizer needs terabytes of addresses")
    kind = getattr(request, "param", "as")
    lab = daemons(prefix=["prlimit", f"--{kind}={1536 * MB}"]).create()
    lab.teach(pictures.frames())
    yield lab
    wait_until(lambda: lab.daemon.request("GET", "/healthz").status == 200)
    assert lab.predict(pictures.picture("office", 2))["place"] == "office"
    assert_sound(lab.daemon)


def test_only_pictures_that_are_held_whole_need_the_memory_for_decoding(daemons):
    lab = daemons({"decoding_memory_mb": 16}).create()
    photo = pictures.pixels("hall", size=(2400, 1800))
    lab.predict(pictures.encode(photo))
    raw = {"encoding": "rgb8", "width": 4000, "height": 1500}
    for body, params in [(pictures.encode(photo, progressive=True), {}), (bytes(18000000), raw),
                         *((pictures.encode(photo, kind), {}) for kind in ("BMP", "PPM")),
                         (striped_png(2400, 1800), {})]:
        for path in ("/predict", "/places/hall/frames"):
            assert "decoding_memory_mb" in lab.post(path, body, params=params, expect=413)["detail"]


def test_large_pictures_take_turns_at_that_memory(daemons):
    lab = daemons({"decoding_memory_mb": 30, "threads": 8}).create(features="paper")
    photo, count = striped_png(2400, 1800), 2 if SANITIZED else 8
    assert lab.post("/batches", **multipart([("hall", "h.png", photo)] * count))["frames"] == count
    replies = at_once([functools.partial(lab.request, "POST", "/predict", photo)] * count)
    assert {200} <= {reply.status for reply in replies} <= {200, 503}
    assert SANITIZED or peak_megabytes(lab.daemon) < 100


def test_48_megapixels_are_read_and_more_than_fit_are_refused(capped):
    photo = striped_png(8000, 6000)
    replies = at_once([functools.partial(capped.request, "POST", "/predict", photo)] * 4)
    assert {200} <= {reply.status for reply in replies} <= {200, 429, 503}
    for width, height, cause in [(8000, 8000, "decoding_memory_mb"), (9000, 8000, "megapixels"),
                                 (32769, 1, "on a side")]:
        header = struct.pack(">II", width, height) + photo[24:29]
        stated = photo[:8] + chunk(b"IHDR", header) + photo[33:]
        assert cause in capped.post("/predict", stated, expect=413)["detail"]


@pytest.mark.parametrize("capped", ["as", "data"], indirect=True)
def test_more_connections_than_fit_are_turned_away(capped):
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (files, files))
    answers = set()
    with contextlib.ExitStack() as stack:
        for number in range(min(2100, files - 100)):
            peer = stack.enter_context(
                socket.create_connection(("127.0.0.1", capped.daemon.port), PATIENCE))
            with contextlib.suppress(ConnectionError):
                peer.sendall(f"POST {capped.path}/predict?robot=r{number} HTTP/1.1\r\n"
                             "Host: localhost\r\nContent-Length: 200000\r\n"
                             "Expect: 100-continue\r\n\r\n".encode())
                answers.add(peer.recv(12)[9:])
    assert {b"100", b"429"} <= answers <= {b"100", b"429", b"503", b""}


def test_each_other_limit_is_refused_by_name(capped):
    tiny = b"P5 2 2 255 \0\xff\xff\0"
    vectors = capped.daemon.create("vectors", features="vector")

    def form(count, field="hall", name="h"):
        return multipart([(field, name, tiny)] * count)

    def batch(count, places=2, length=2):
        return {"json": {"frames": [{"place": f"p{i % places}", "vector": [i + 1] * length}
                                    for i in range(count)]}}

    huge = {"headers": {**form(0)["headers"], "Content-Length": str(1024 * MB),
                        "Expect": "100-continue"}}
    for environment, path, request, status, cause in [
            (capped, "/batches", huge, 413, "max_spool_mb"),
            (capped, "/import", huge, 413, "max_spool_mb"),
            (capped, "/batches", {"body": bytes(64 * MB + 1)}, 413, "64 MB"),
            (capped, "/batches", {"body": '{"frames":[' + "0," * 8 * MB + "0]}"}, 413,
             "max_memory_mb"),
            (capped, "/batches", {"body": '{"frames":' + "[" * MB}, 400, "16 deep"),
            (capped, "/batches", form(20001), 413, "several requests"),
            (capped, "/predict", form(1001), 413, "1000"),
            (capped, "/batches", form(1, field="x" * 256), 400, "255 bytes"),
            (capped, "/batches", form(1, name="x" * 1025), 400, "1024 bytes"),
            (vectors, "/batches", batch(251, places=251), 422, "250 places"),
            (vectors, "/batches", batch(1, length=65537), 413, "65536")]:
        assert cause in environment.post(path, **request, expect=status)["detail"]
    assert vectors.post("/batches", **batch(250, places=250))["frames"] == 250
