"""The ROS node from the checkout, with a real roscore, rosbag and daemon."""

import contextlib
import datetime
import json
import os
import queue
import signal
import socket
import subprocess
import sys
import xmlrpc.client

import pytest

import pictures
from contract import ROOT
from harness import PATIENCE, wait_until

rospy = pytest.importorskip("rospy", reason="ROS 1 is not installed")

import rosbag  # noqa: E402
from nav_msgs.msg import Odometry  # noqa: E402
from sensor_msgs.msg import CompressedImage, Image  # noqa: E402
from topos_ros.asker import Status  # noqa: E402
from topos_ros.msg import Place  # noqa: E402
from topos_ros.srv import Teach  # noqa: E402

PLACES = pictures.PLACES[:3]
START = 1798884000

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rospy")


class Ros:
    """Starts programs that use one master, and ends them."""

    def __init__(self, home, port, stack):
        self.home, self.port, self.stack = home, port, stack

    def start(self, *command):
        with open(self.home / "output", "ab") as output:
            process = subprocess.Popen(list(map(str, command)), stdin=subprocess.DEVNULL,
                                       stdout=output, stderr=output)
        self.stack.callback(process.wait, PATIENCE)
        self.stack.callback(process.send_signal, signal.SIGINT)
        return process

    def node(self, name, *remappings, **parameters):
        return self.start(*node_command(name, *remappings, **parameters))

    def is_up(self):
        with contextlib.suppress(OSError), xmlrpc.client.ServerProxy(
                os.environ["ROS_MASTER_URI"]) as master:
            return master.hasParam("/test", "/run_id")[2]


def node_command(name, *remappings, **parameters):
    return [sys.executable, ROOT / "clients/ros/nodes/topos_node", f"__ns:=/{name}", *remappings,
            *(f"_{key}:={value}" for key, value in parameters.items())]


@pytest.fixture(scope="module")
def ros(tmp_path_factory):
    home = tmp_path_factory.mktemp("ros")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with pytest.MonkeyPatch.context() as patch, contextlib.ExitStack() as stack:
        patch.setenv("ROS_HOME", str(home))
        patch.setenv("ROS_HOSTNAME", "localhost")
        patch.setenv("ROS_MASTER_URI", f"http://localhost:{port}")
        running = Ros(home, port, stack)
        running.start("roscore", "-p", port)
        wait_until(running.is_up, "roscore")
        rospy.init_node("test", argv=[], disable_signals=True, disable_rosout=True)
        yield running
        rospy.signal_shutdown("the tests are over")


def stamped(message, seconds):
    message.header.stamp = rospy.Time(START) + rospy.Duration(seconds)
    message.header.frame_id = "camera"
    return message


def raw_image(place, view):
    return Image(height=pictures.HEIGHT, width=pictures.WIDTH, encoding="rgb8",
                 step=3 * pictures.WIDTH, data=pictures.pixels(place, view).tobytes())


def write_bag(path, numbers):
    """Four frames a second, at a metre a second, through rooms that are four metres long."""
    with rosbag.Bag(str(path), "w") as bag:
        for number in numbers:
            for seconds in number / 4 - 0.0625, number / 4 + 0.0625:
                odometry = stamped(Odometry(), seconds)
                odometry.pose.pose.position.x = seconds + 0.125
                odometry.pose.pose.orientation.w = 1
                bag.write("/odom", odometry, odometry.header.stamp)
            image = stamped(raw_image(PLACES[number // 16], number), number / 4)
            bag.write("/camera", image, image.header.stamp)
    return path


def listen(topic):
    places = queue.Queue()
    return places, rospy.Subscriber(topic, Place, places.put)


def wait_for(places, wanted):
    while not wanted(place := places.get(timeout=PATIENCE)):
        pass
    return place


def test_a_bag_is_taught_once_through_restarts_of_the_server_and_the_node(ros, daemon, tmp_path):
    # So narrow a kernel makes every frame a vector, and no batch forms before the flush.
    lab = daemon.create(method="batch", gamma=1000, trigger_frames=1000, quiet_seconds=0)
    plan = tmp_path / "rooms.json"
    plan.write_text(json.dumps({"rooms": [
        {"place": place, "polygon": [[x, -1], [x + 4, -1], [x + 4, 1], [x, 1]]}
        for x, place in zip((0, 4, 8), PLACES)]}))
    labelled = [n for n in range(48) if not (14 <= n < 18 or 30 <= n < 34)]  # less the doorways
    teach = rospy.ServiceProxy("/bag/topos/teach", Teach)
    places, subscriber = listen("/bag/place")

    def start_node():
        node = ros.node("bag", "image:=/camera", "pose:=/odom", environment="lab", url=daemon.url,
                        robot="minnie", rooms=plan, pose_type="Odometry", timeout=PATIENCE)
        wait_until(subscriber.get_num_connections, "the node")
        teach.wait_for_service(PATIENCE)
        return node

    def play(numbers):
        bag = write_bag(tmp_path / f"{numbers.start}.bag", numbers)
        # A player that ends by itself drops the messages that it has not yet sent.
        ros.start("rosbag", "play", "--quiet", "--wait-for-subscribers", "--keep-alive",
                  "--rate", 4, bag)

    def received():
        return lab.get()["pending_frames"]

    node = start_node()
    play(range(32))
    wait_until(lambda: received() >= 3, "the first frames")
    daemon.kill()
    daemon.start()
    wait_until(lambda: received() >= 26 and not teach("", 0).spooled, "the spool to empty")

    daemon.stop()
    play(range(32, 48))
    assert wait_for(places, lambda place: place.header.stamp.secs >= START + 8
                    ).status == Place.UNREACHABLE
    wait_until(lambda: teach("", 0).spooled == 14, "frames to be spooled")
    node.kill()
    wait_until(lambda: not subscriber.get_num_connections(), "the node to go")
    node = start_node()
    daemon.start()
    wait_until(lambda: not teach("", 0).spooled, "the spool to empty")

    lab.post("/flush")
    assert lab.get()["frames_taught"] == len(labelled)
    assert [(datetime.datetime.fromisoformat(v["time"]).timestamp() - START, v["place"],
             v["pose"]["x"], v["robot"]) for v in lab.items("/vectors")] == [
        (n / 4, PLACES[n // 16], n / 4 + 0.125, "minnie") for n in labelled]
    node.send_signal(signal.SIGINT)
    assert node.wait(PATIENCE) == 0


def test_compressed_images_are_taught_by_a_service_call_and_then_recognised(ros, taught):
    assert {status.name: status for status in Status} == {
        name: getattr(Place, name) for name in dir(Place) if name.isupper()}
    ros.node("live", "image:=/front", environment="lab", url=taught.daemon.url, robot="minnie",
             image_transport="compressed", timeout=PATIENCE)
    camera = rospy.Publisher("/front/compressed", CompressedImage, queue_size=100)
    teach = rospy.ServiceProxy("/live/topos/teach", Teach)
    teach.wait_for_service(PATIENCE)
    places, subscriber = listen("/live/place")
    wait_until(lambda: camera.get_num_connections() and subscriber.get_num_connections())

    def show(data, seconds):
        image = stamped(CompressedImage(format="jpeg", data=data), seconds)
        camera.publish(image)
        place = places.get(timeout=PATIENCE)
        assert (place.header.stamp, place.header.frame_id) == (image.header.stamp, "camera")
        return place

    assert show(pictures.black(), 0).status == Place.UNKNOWN
    teach("hall", 6)
    for view in range(8):
        show(pictures.picture("hall", view), 1 + view)
    wait_until(lambda: not teach("", 0).spooled, "the spool to empty")
    [batch] = taught.post("/flush")["items"]
    assert [(place["name"], place["frames"]) for place in batch["places"]] == [("hall", 6)]

    place = [show(pictures.picture("hall", view), view) for view in range(20, 23)][-1]
    assert (place.status, place.place, place.frame_place, place.version) == (
        Place.RECOGNISED, "hall", "hall", 2)
    refused = show(b"broken\n\0", 30)
    assert refused.status == Place.REFUSED and refused.detail
    wait_until(lambda: "cannot tell the place" in (ros.home / "output").read_text(), "the warning")


def test_a_node_that_cannot_work_says_why_and_ends(ros):
    done = subprocess.run(node_command("lost", environment="lab", rooms="missing.json"),
                          capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 1 and "missing.json" in done.stderr
    assert "Traceback" not in done.stderr
