"""Who may call what: without tokens, with them, from a browser, and over TLS."""

import json
import re
import subprocess

import pytest

from contract import OPERATIONS
from harness import PATIENCE, Daemon, Environment, wait_until
from pictures import frames, picture

ROLES = ["none", "read", "predict", "teach", "admin"]


def make_token(daemon, role, **ties):
    return daemon.post("/v1/tokens", json={"role": role, **ties}, expect=201)


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    daemon = Daemon(tmp_path_factory.mktemp("guarded"), {"cors_origins": "https://fleet.example"})
    daemon.create_admin_token()
    with daemon:
        daemon.create("lab")
        yield daemon


@pytest.mark.parametrize("headers", [
    {"Host": "topos.example"}, {"Host": "127.0.0.1.example:7450"}, {"Host": "localhost.example"},
    {"Origin": "https://pages.example"}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"},
    {"X-Forwarded-For": "192.0.2.1"}, {"forwarded": "for=192.0.2.1"}, {"Via": "1.1 proxy"},
], ids=str)
def test_without_tokens_nothing_from_elsewhere_is_served(shared_daemon, headers):
    shared_daemon.put("/v1/environments/planted", headers=headers, expect=403)
    shared_daemon.get("/v1/environments/planted", expect=404)


@pytest.mark.parametrize("host", ["localhost", "LocalHost:8000", "127.0.0.1:8000", "[::1]:8000"])
def test_without_tokens_the_servers_own_pages_are_served(shared_daemon, host):
    caller = shared_daemon.get("/v1/whoami", headers={"Host": host, "Origin": f"http://{host}"})
    assert (caller["tokens"], caller["role"]) == (False, "admin")


def test_the_first_token_cannot_be_made_over_http(shared_daemon):
    problem = shared_daemon.post("/v1/tokens", json={"role": "admin"}, expect=403)
    assert "--create-admin-token" in problem["detail"]


def test_an_address_that_others_can_reach_needs_tokens(daemons):
    done = daemons(start=False).run("--listen", "0.0.0.0:0")
    assert done.returncode == 1 and "--create-admin-token" in done.stderr


def test_every_route_admits_its_role_and_no_lesser_one(guarded):
    tokens = {role: make_token(guarded, role)["token"] for role in ROLES[1:]}
    tied = make_token(guarded, "admin", environments=["lab"])["token"]
    foreign = make_token(guarded, "admin", environments=["la", "lab2"])["token"]

    for (method, template), operation in OPERATIONS.items():
        path = re.sub(r"\{\w+\}", "999", template.replace("{name}", "lab"))

        def status(token):
            # The unknown parameter stops an admitted call before it does anything.
            return guarded.request(method, path + "?probe", token=token).status

        needed, named = operation["x-role"], "{name}" in template
        for role, token in tokens.items():
            assert status(token) == (400 if ROLES.index(role) >= ROLES.index(needed) else 403), path
        for stranger in ("", tokens["admin"][:-1] + "x", "topos_99_"):
            assert status(stranger) == (400 if needed == "none" else 401), path
        assert status(foreign) == (403 if named or needed == "admin" else 400), path
        assert status(tied) == (403 if not named and needed == "admin" else 400), path


def test_a_tied_token_learns_nothing_of_other_environments(guarded):
    guarded.create("secret")
    token = make_token(guarded, "read", environments=["lab"])["token"]
    assert [e["name"] for e in guarded.get("/v1/environments", token=token)["items"]] == ["lab"]
    assert b"secret" in guarded.get("/metrics")
    assert b"secret" not in guarded.get("/metrics", token=token)
    for name in ("secret", "absent"):
        guarded.get(f"/v1/environments/{name}", token=token, expect=403)


def test_a_robots_token_fixes_the_robot(guarded):
    lab, token = Environment(guarded, "lab"), make_token(guarded, "teach", robot="minnie")["token"]
    assert lab.post("/batches", json={"frames": frames()}, token=token)["robot"] == "minnie"
    lab.post("/batches", json={"robot": "dumbo", "frames": frames()}, token=token, expect=403)
    for path in ("/batches", "/places/hall/frames", "/predict", "/flush"):
        body = {"/batches": json.dumps({"frames": frames()}), "/flush": None}
        lab.post(path + "?robot=dumbo", body.get(path, picture("hall")), token=token, expect=403)
    assert "tracked" in lab.post("/predict", picture("office"), token=token)
    assert [robot["robot"] for robot in lab.items("/robots")] == ["minnie"]


def test_a_secret_is_shown_once_and_kept_nowhere(guarded):
    made = make_token(guarded, "read", name="wall display")
    guarded.get("/v1/whoami", token=made["token"])
    guarded.put("/v1/environments/x", token=made["token"], expect=403)
    secret = made.pop("token").split("_")[-1]
    assert made in guarded.items("/v1/tokens") and secret not in guarded.log
    for file in guarded.data.glob("tokens.db*"):
        assert secret.encode() not in file.read_bytes()
        assert bytes.fromhex(secret) not in file.read_bytes()


def test_revoking_a_token_ends_its_calls_and_its_streams(guarded):
    made = make_token(guarded, "read")
    connection = guarded.connect()
    connection.request("GET", "/v1/environments/lab/events",
                       headers={"Authorization": f"Bearer {made['token']}"})
    stream = connection.getresponse()
    guarded.delete(f"/v1/tokens/{made['id']}", expect=204)
    reply = guarded.request("GET", "/v1/whoami", token=made["token"])
    assert reply.status == 401 and reply.headers["WWW-Authenticate"].startswith("Bearer")
    assert stream.status == 200 and b"event:" not in stream.read()


def test_tokens_stay_needed_when_all_are_revoked(daemon):
    assert daemon.run("--create-admin-token").returncode == 0
    wait_until(lambda: daemon.request("GET", "/v1/whoami").status == 401)
    daemon.create_admin_token()
    for token in daemon.items("/v1/tokens"):
        daemon.delete(f"/v1/tokens/{token['id']}")
    daemon.restart().get("/v1/environments", token="", expect=401)
    assert daemon.get("/healthz", token="")["tokens"]
    daemon.get("/", token="")


def test_a_damaged_file_of_tokens_does_not_open_the_server(daemons):
    daemon = daemons(start=False)
    daemon.create_admin_token()
    (daemon.data / "tokens.db").write_bytes(b"not a database" * 100)
    done = daemon.run("--listen", "127.0.0.1:0")
    assert done.returncode == 1 and "tokens.db" in done.stderr


def test_only_listed_origins_may_read_replies(guarded):
    def ask(origin):
        return guarded.request("OPTIONS", "/v1/environments/lab/predict", token="", headers={
            "Origin": origin, "Access-Control-Request-Method": "POST"})

    listed = "https://fleet.example"
    assert ask(listed).status == 204 and ask(listed + ".org").status == 403
    assert "Authorization" in ask(listed).headers["Access-Control-Allow-Headers"]
    for origin, allowed in ((listed, listed), ("https://other.example", None)):
        for token in (None, ""):
            reply = guarded.request("GET", "/v1/whoami", headers={"Origin": origin}, token=token)
            assert reply.headers["Access-Control-Allow-Origin"] == allowed


def make_certificate(folder, name):
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=topos", "-addext",
                    "subjectAltName=IP:127.0.0.1", "-keyout", f"{name}.key", "-out", f"{name}.pem"],
                   cwd=folder, check=True, capture_output=True)
    return {"tls_certificate": folder / f"{name}.pem", "tls_key": folder / f"{name}.key"}


def test_curl_teaches_and_asks_over_tls(daemons, tmp_path):
    daemon = daemons(make_certificate(tmp_path, "own"), start=False)
    token = daemon.create_admin_token()
    url = f"https://127.0.0.1:{daemon.start().port}/v1/environments/lab"
    (tmp_path / "k.jpg").write_bytes(picture("kitchen"))

    def curl(*arguments):
        return subprocess.run(["curl", "-sSf", "--noproxy", "*", "--cacert", "own.pem", "-H",
                               f"Authorization: Bearer {token}", *arguments], cwd=tmp_path,
                              capture_output=True, timeout=PATIENCE)

    assert curl("-X", "PUT", url).returncode == 0
    assert curl("-F", "kitchen=@k.jpg", url + "/batches").returncode == 0
    answer = json.loads(curl("--data-binary", "@k.jpg", url + "/predict").stdout)
    assert answer["place"] == "kitchen"
    assert curl(url.replace("https", "http")).returncode != 0


def test_a_key_of_another_certificate_fails_the_check(daemons, tmp_path):
    files = make_certificate(tmp_path, "own")
    assert daemons(files, start=False).run("--check-config").returncode == 0
    files["tls_key"] = make_certificate(tmp_path, "other")["tls_key"]
    done = daemons(files, start=False).run("--check-config")
    assert done.returncode == 1 and "other.key" in done.stderr
