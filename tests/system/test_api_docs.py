"""The examples in the guides to the API and to operating, run as they stand."""

import os
import re
import subprocess

import pytest

import pictures
from contract import ROOT
from harness import BUILD, PATIENCE

FILES = {"k1": ("kitchen", 0), "k2": ("kitchen", 1), "c1": ("corridor", 0), "o1": ("office", 0),
         "o2": ("office", 1), "frame": ("kitchen", 0)}


@pytest.mark.parametrize("page, printed", [("api.md", '"name":"copy"'),
                                           ("operating.md", "old: ok")])
def test_the_examples_succeed(daemon, tmp_path, page, printed):
    daemon.create("old")
    for name, view in FILES.items():
        (tmp_path / f"{name}.jpg").write_bytes(pictures.picture(*view))
    (tmp_path / "frame.raw").write_bytes(pictures.pixels("kitchen").convert("L").tobytes())
    (tmp_path / ".curlrc").write_text("fail-with-body\nsilent\nshow-error\nnoproxy = *\n")
    script = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL))
    script = script.replace("localhost:7450", f"127.0.0.1:{daemon.port}")
    assert ":7450" not in script.replace(f":{daemon.port}", "")
    done = subprocess.run(
        ["bash", "-ec", script], cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE,
        env={**os.environ, "CURL_HOME": str(tmp_path), "PATH": f"{BUILD}:{os.environ['PATH']}"})
    assert done.returncode == 0 and printed in done.stdout, done.stdout + done.stderr
