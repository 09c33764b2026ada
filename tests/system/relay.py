"""A proxy before a daemon that fails as told, for the tests of clients."""

import contextlib
import http.server
import threading
import time


@contextlib.contextmanager
def faulty_link(daemon, faults):
    """Relays requests to the daemon. Each write meets the next of `faults`: "busy" is turned away
    with a Retry-After, and "lost" is done but never answered. Gives a URL and the writes' times."""
    faults, times = list(faults), []

    class Relay(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def relay(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            fault = None
            if self.command != "GET":
                times.append(time.monotonic())
                fault = faults.pop(0) if faults else None
            status, text = 429, b'{"detail": "too much is in flight"}'
            if fault != "busy":
                headers = {k: v for k, v in self.headers.items() if k != "Host"}
                reply = daemon.request(self.command, self.path, body, headers=headers)
                status, text = reply.status, reply.body
            if fault == "lost":
                self.close_connection = True
            else:
                self.send_response(status)
                self.send_header("Retry-After", "1")
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(text)))
                self.end_headers()
                self.wfile.write(text)

        do_GET = do_POST = relay

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", times
        finally:
            server.shutdown()
