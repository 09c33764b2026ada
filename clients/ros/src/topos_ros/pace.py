"""Thins a camera's frames to a rate, by their stamps."""

import math

SLACK = 0.8  # of the interval, so that a camera at just this rate loses nothing to jitter


class Pace:
    def __init__(self, rate: float) -> None:
        """`rate` is in frames a second; 0 takes none."""
        self._rate, self._last = rate, -math.inf

    def takes(self, time: float) -> bool:
        # An earlier time means that a bag was rewound, or that the clock was set.
        if self._rate <= 0 or 0 <= time - self._last < SLACK / self._rate:
            return False
        self._last = time
        return True
