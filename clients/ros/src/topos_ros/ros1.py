"""The binding to ROS 1: parameters, topics, the service and the log."""

from __future__ import annotations

import logging
import time
from pathlib import Path
from typing import Any

import rospkg
import rospy
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped
from nav_msgs.msg import Odometry
from sensor_msgs.msg import CompressedImage, Image

from .asker import Answer
from .msg import Place
from .node import Node, Settings
from .spool import SpoolError
from .srv import Teach

IMAGE_TOPICS = {"raw": ("", Image), "compressed": ("/compressed", CompressedImage)}
POSE_TYPES = {kind.__name__: kind for kind in (PoseStamped, PoseWithCovarianceStamped, Odometry)}
REPEAT_SECONDS = 10  # between log lines of one kind


class Rosout(logging.Handler):
    """Passes the log on to /rosout, without a line for each frame."""

    def __init__(self) -> None:
        super().__init__()
        self._due: dict[str, float] = {}

    def emit(self, record: logging.LogRecord) -> None:
        if time.monotonic() >= self._due.get(record.msg, 0):
            self._due[record.msg] = time.monotonic() + REPEAT_SECONDS
            write = rospy.logerr if record.levelno >= logging.ERROR else rospy.logwarn
            write("%s", record.getMessage())


def seconds(message: Any) -> float:
    """Some drivers leave the stamp empty."""
    return float(message.header.stamp.to_sec() or rospy.get_time())


def start() -> Node:
    settings = Settings.parse(rospy.get_param("~", {}))
    if settings.pose_type not in POSE_TYPES:
        raise ValueError(f"the parameter pose_type must be one of {', '.join(POSE_TYPES)}")
    places = rospy.Publisher("place", Place, queue_size=10)

    def publish(header: Any, answer: Answer) -> None:
        if not rospy.is_shutdown():
            places.publish(Place(header=header, **answer._asdict()))

    node = Node(settings, rospy.get_name(), Path(rospkg.get_ros_home()), publish)
    suffix, image_type = IMAGE_TOPICS[settings.image_transport]
    # rospy keeps a backlog in the socket, whatever the queue's size, unless one read can empty it.
    rospy.Subscriber(rospy.resolve_name("image") + suffix, image_type,
                     lambda image: node.on_image(image, seconds(image)),
                     queue_size=100, buff_size=1 << 24, tcp_nodelay=True)
    if settings.rooms:
        rospy.Subscriber("pose", POSE_TYPES[settings.pose_type],
                         lambda pose: node.on_pose(pose, seconds(pose)), queue_size=1000)
    rospy.Service("~teach", Teach, lambda asked: [node.on_teach(asked.place, asked.frames)])
    return node


def main() -> int:
    rospy.init_node("topos")
    log = logging.getLogger("topos_ros")
    log.addHandler(Rosout())
    log.propagate = False
    try:
        node = start()
    except (ValueError, OSError, SpoolError) as fault:
        rospy.logfatal("%s", fault)
        return 1
    rospy.spin()
    node.stop()
    return 0
