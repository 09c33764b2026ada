"""All that the node does, apart from ROS. A binding feeds it messages and publishes its answers."""

from __future__ import annotations

import dataclasses
import logging
import urllib.parse
from pathlib import Path
from typing import Any, Callable, Mapping

from topos import Client, Environment

from .asker import Answer, Asker
from .images import read_compressed, read_raw
from .labeller import Labeller
from .poses import read_pose
from .rooms import read_rooms
from .spool import Spool
from .teacher import Teacher

READERS = {"raw": read_raw, "compressed": read_compressed}
TEACHING_TIMEOUT = 30.0  # seconds; on a slow link a late answer is no use, but a late lesson is

log = logging.getLogger(__name__)


@dataclasses.dataclass(frozen=True)
class Settings:
    """The node's parameters. The token is not one, since anybody can read parameters."""

    environment: str = ""
    url: str = ""
    cacert: str = ""
    robot: str = ""
    image_transport: str = "raw"
    ask_rate: float = 5.0
    teach_rate: float = 5.0
    timeout: float = 2.0
    rooms: str = ""
    pose_type: str = "PoseStamped"
    spool: str = ""
    spool_mb: float = 1024.0

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Settings:
        """Raises a ValueError that names the parameter at fault."""
        kinds = {field.name: type(field.default) for field in dataclasses.fields(cls)}
        values: dict[str, Any] = {}
        # Not fatal, since a mistyped parameter stays on the master and would stop every start.
        if unknown := given.keys() - kinds.keys():
            log.error("there is no parameter %s; there are %s", " or ".join(sorted(unknown)),
                      ", ".join(kinds))
        for name in given.keys() - unknown:
            value = given[name]
            if kinds[name] is float and not (type(value) in (int, float) and value >= 0):
                raise ValueError(f"the parameter {name} must be a number, and not negative")
            values[name] = float(value) if kinds[name] is float else str(value)
        settings = cls(**values)
        if not settings.environment:
            raise ValueError("the parameter environment is needed, as in _environment:=lab")
        if settings.image_transport not in READERS:
            raise ValueError(f"the parameter image_transport must be {' or '.join(READERS)}")
        if not settings.timeout:
            raise ValueError("the parameter timeout must be more than 0")
        return settings


def connect(settings: Settings, timeout: float) -> Environment:
    # No patience: the next frame is a better question, and the spool does its own retrying.
    client = Client(settings.url, cacert=settings.cacert, timeout=timeout, patience=0)
    return client.environment(settings.environment)


class Node:
    """`name` is the node's full name, and `home` is where its spool goes by default."""

    def __init__(self, settings: Settings, name: str, home: Path,
                 publish: Callable[[Any, Answer], None]) -> None:
        rooms = read_rooms(Path(settings.rooms).expanduser()) if settings.rooms else None
        asked = connect(settings, settings.timeout)
        taught = connect(settings, max(settings.timeout, TEACHING_TIMEOUT))
        robot = settings.robot or None  # a robot's token gives the name too
        folder = Path(settings.spool).expanduser() if settings.spool else home / "topos"
        # Frames of one environment must never be taught to the next that the node is given.
        file = urllib.parse.quote(f"{settings.environment}{name}.spool", safe="")
        self._read = READERS[settings.image_transport]
        self._spool = Spool(folder / file, int(settings.spool_mb * 2 ** 20))
        self._teacher = Teacher(taught, robot, self._spool)
        self._labeller = Labeller(self._teacher.teach, settings.teach_rate, rooms)
        self._asker = Asker(asked, robot, settings.ask_rate, publish)

    def on_image(self, message: Any, time: float) -> None:
        self._asker.add_image(message.header, time, lambda: self._read(message))
        try:
            self._labeller.add_image(time, lambda: self._read(message))
        except ValueError as fault:
            log.error("frames are not being taught: %s", fault)

    def on_pose(self, message: Any, time: float) -> None:
        self._labeller.add_pose(time, read_pose(message))

    def on_teach(self, place: str, frames: int) -> int:
        """Gives the number of frames that wait in the spool."""
        self._labeller.request(place, frames)
        return len(self._spool)

    def stop(self) -> None:
        self._asker.stop()
        self._teacher.stop()
        self._spool.close()
