"""Runs each Check program that the build made, so that one command covers every test."""

import os
import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("TOPOS_BUILD", HERE.parents[1] / "build"))
NAMES = sorted(path.stem for path in HERE.glob("*.c") if "tcase_add" in path.read_text())


@pytest.mark.parametrize("name", NAMES)
def test_unit_program_passes(name):
    done = subprocess.run([BUILD / "tests/unit" / name], cwd=BUILD, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"Checks: [1-9]\d*, Failures: 0, Errors: 0", done.stdout)
    if skipped := re.findall(r"^skipped: (.*)", done.stderr, re.MULTILINE):
        pytest.skip("the rest passed, but " + "; ".join(skipped))
