"""The ways in which a call fails. A place that is not recognised is an answer, not a failure."""

from __future__ import annotations

from typing import Sequence

from .results import Batch


class Error(Exception):
    """After Environment.teach(), `batches` lists those that were taught before the failure."""

    batches: Sequence[Batch] = ()


class Refused(Error):
    """The server answered no. `detail` gives the cause and the remedy."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(status, detail)
        self.status, self.detail = status, detail

    def __str__(self) -> str:
        return f"{self.detail} (HTTP {self.status})"


class Unreachable(Error):
    """No answer came in time. The server may or may not have acted."""


class Busy(Unreachable):
    """The server kept asking to be tried later: it is overloaded, frozen or stopping."""
