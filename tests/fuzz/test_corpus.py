"""Replays what fuzzing has found, in whichever build is being tested."""

import os
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("TOPOS_BUILD", HERE.parents[1] / "build")).resolve()
TARGETS = sorted(path.stem for path in HERE.glob("*.c") if path.stem != "replay")


@pytest.mark.parametrize("target", TARGETS)
def test_no_input_in_the_corpus_breaks_its_target(target):
    done = subprocess.run([BUILD / "tests/fuzz" / target], cwd=BUILD, capture_output=True,
                          text=True, errors="replace")
    assert done.returncode == 0, done.stderr[-6000:]
    assert done.stdout == f"replayed {len(list((HERE / 'corpus' / target).iterdir()))}\n"
