"""Runs the real toposctl for a test, and writes the files that it reads."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pictures
from harness import PATIENCE, SANITIZER_REPORT, program

PLACES = pictures.PLACES[:3]


class Toposctl:
    """Calling it runs one command against `url`, and insists on the exit status `expect`."""

    def __init__(self, url: str, **variables: str) -> None:
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("TOPOS_")}
        self.env = {**inherited, "TOPOS_URL": url, **variables}

    def start(self, *arguments: Any, **options: Any) -> subprocess.Popen[str]:
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE,
                   "stderr": subprocess.PIPE, **options}
        return subprocess.Popen([program("toposctl"), *map(str, arguments)], env=self.env,
                                text=True, **options)

    def __call__(self, *arguments: Any, expect: int = 0,
                 **options: Any) -> subprocess.CompletedProcess[str]:
        return finish(self.start(*arguments, **options), expect)

    def json(self, *arguments: Any, **options: Any) -> Any:
        return json.loads(self("--json", *arguments, **options).stdout)


def finish(process: subprocess.Popen[str], expect: int = 0) -> subprocess.CompletedProcess[str]:
    try:
        out, err = process.communicate(timeout=PATIENCE)
    finally:
        process.kill()
    assert not SANITIZER_REPORT.search(err or ""), err
    assert process.returncode == expect, f"{process.args!r}:\n{out}{err}"
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def write_folder(folder: Path, places: Iterable[str] = PLACES,
                 views: Iterable[int] = range(6)) -> Path:
    """A folder for each place, with files named as in kitchen/3.jpg."""
    views = list(views)
    for place in places:
        (folder / place).mkdir(parents=True, exist_ok=True)
        for view in views:
            (folder / place / f"{view}.jpg").write_bytes(pictures.picture(place, view))
    return folder


def rows(text: str) -> list[list[str]]:
    """The words of each line."""
    return [line.split() for line in text.splitlines()]
