"""Makes the classes of Place.msg and Teach.srv on import, so that a checkout needs no build.

A catkin build generates the packages msg and srv, which hide the modules that use this one.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any, Iterable

import genmsg.msg_loader
import genpy.generator
import std_msgs.msg

PACKAGE = Path(__file__).resolve().parents[2]


def generate(kind: str, name: str) -> dict[str, Any]:
    """The names that genpy's module for `kind`/`name`.`kind` would define."""
    loader = genmsg.msg_loader
    load, write = {"msg": (loader.load_msg_from_file, genpy.generator.msg_generator),
                   "srv": (loader.load_srv_from_file, genpy.generator.srv_generator)}[kind]
    context = loader.MsgContext.create_default()
    header = std_msgs.msg.Header
    loader.load_msg_from_string(context, header._full_text, header._type)
    spec = load(context, str(PACKAGE / kind / f"{name}.{kind}"), f"topos_ros/{name}")
    lines: Iterable[str] = write(context, spec, {})
    names: dict[str, Any] = {"__name__": f"topos_ros.{kind}"}
    exec("\n".join(lines), names)
    return names
