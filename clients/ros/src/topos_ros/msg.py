"""The node's messages, for a checkout that catkin has not built."""

from .definitions import generate

Place = generate("msg", "Place")["Place"]
