"""The robot's recent path, interpolated as toposctl interpolates a table of poses."""

from __future__ import annotations

import bisect
import math
from collections import deque
from typing import Any

from topos import Pose

KEPT_POSES = 5000
LONG_GAP, LONG_STEP = 2.0, 1.0  # seconds and metres; past both, the path between is not known


def read_pose(pose: Any) -> Pose:
    """From a geometry_msgs Pose, or any message that holds one as its `pose`."""
    while not hasattr(pose, "position"):
        pose = pose.pose
    q = pose.orientation
    yaw = math.atan2(2 * (q.w * q.z + q.x * q.y), q.w * q.w + q.x * q.x - q.y * q.y - q.z * q.z)
    return Pose(pose.position.x, pose.position.y, yaw)


class Track:
    def __init__(self) -> None:
        self._times: deque[float] = deque(maxlen=KEPT_POSES)
        self._poses: deque[Pose] = deque(maxlen=KEPT_POSES)

    def add(self, time: float, pose: Pose) -> None:
        if self._times and time < self._times[-1]:  # a bag was rewound, or the clock was set
            self._times.clear()
            self._poses.clear()
        if all(map(math.isfinite, pose)):
            self._times.append(time)
            self._poses.append(pose)

    def reaches(self, time: float) -> bool:
        """Whether a pose from that time or later has come."""
        return bool(self._times) and self._times[-1] >= time

    def pose(self, time: float) -> Pose | None:
        after = bisect.bisect_left(self._times, time)
        if after < len(self._times) and self._times[after] == time:
            return self._poses[after]
        if after in (0, len(self._times)):
            return None
        a, b = self._poses[after - 1], self._poses[after]
        gap = self._times[after] - self._times[after - 1]
        if gap > LONG_GAP and math.hypot(b.x - a.x, b.y - a.y) > LONG_STEP:
            return None
        share = (time - self._times[after - 1]) / gap
        turn = math.remainder(b.theta - a.theta, math.tau)
        return Pose(a.x + share * (b.x - a.x), a.y + share * (b.y - a.y),
                    math.remainder(a.theta + share * turn, math.tau))
