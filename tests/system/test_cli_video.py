"""toposctl reads videos through the real ffmpeg, and labels their frames."""

import json
import subprocess

import pytest

import pictures
from cli import PLACES, Toposctl, rows, write_folder

START = 1798884000


@pytest.fixture(scope="module")
def tour(tmp_path_factory):
    """Four seconds in each place, at two frames a second, under a name that a shell would obey."""
    path = tmp_path_factory.mktemp("video") / "tour: $(touch x);.mp4"
    frames = b"".join(pictures.picture(place, view) for place in PLACES for view in range(8))
    subprocess.run(["ffmpeg", "-loglevel", "error", "-f", "mjpeg", "-framerate", "2", "-i", "-",
                    "-c:v", "mpeg4", "-q:v", "2", "-movflags", "faststart", path],
                   input=frames, check=True)
    return path


@pytest.fixture
def ranges(tmp_path):
    path = tmp_path / "ranges.csv"
    path.write_text("start,end,place\n0,4,kitchen\n0:04,0:07,corridor\n8,12,office\n")
    return path


@pytest.fixture
def plan(tmp_path):
    """Rooms of four metres along the x axis."""
    path = tmp_path / "rooms.json"
    path.write_text(json.dumps({"margin": 0.6, "rooms": [
        {"place": place, "polygon": [[x, 0], [x + 4, 0], [x + 4, 2], [x, 2]]}
        for x, place in zip((0, 4, 8), PLACES)]}))
    return path


def counts(plan):
    return {place["name"]: place["frames"] for place in plan["places"]}


def test_a_video_is_taught_from_time_ranges(lab, tour, ranges, tmp_path):
    ctl = Toposctl(lab.daemon.url)
    planned = ctl.json("teach", "lab", tour.name, "--ranges", ranges, "--dry-run", cwd=tour.parent)
    # The default rate is above the video's, whose frames are still taken once each.
    assert counts(planned) == {"kitchen": 8, "corridor": 6, "office": 8}
    assert planned["unlabelled"] == 2 and lab.items("/batches") == []
    assert list(tour.parent.iterdir()) == [tour]

    ctl("teach", "lab", tour, "--ranges", ranges)
    assert lab.items("/vectors", until=1000) == [], "offsets are not times in 1970"
    assert ctl.json("test", "lab", write_folder(tmp_path / "site", views=[30, 31]))["accuracy"] == 1


def test_a_video_is_taught_from_poses_and_rooms_less_the_doorways(lab, tour, plan, tmp_path):
    poses = tmp_path / "poses.csv"
    poses.write_text("time,x,y\n" + "".join(f"{START + t},{t + 0.25},1\n" for t in range(13)))
    ctl = Toposctl(lab.daemon.url)
    teach = ("teach", "lab", tour, "--poses", poses, "--rooms", plan, "--rate", 2)
    assert "--start" in ctl(*teach, expect=1).stderr
    assert "gets a pose" in ctl(*teach[:5], "--place", "hall", expect=1).stderr
    [batch] = ctl.json(*teach, "--start", START)["items"]
    assert counts(batch) == {"kitchen": 7, "corridor": 6, "office": 7}
    for vector in lab.items("/vectors"):
        seconds = float(vector["name"].rpartition("@")[2])
        assert vector["pose"]["x"] == seconds + 0.25
        assert vector["time"].startswith(f"2027-01-02T10:00:{int(seconds):02}")


def test_pictures_with_poses_are_labelled_from_the_rooms(plan, tmp_path):
    write_folder(tmp_path, ["hall"])
    manifest = tmp_path / "bag.csv"
    manifest.write_text("file,x,y\nhall/0.jpg,1,1\nhall/1.jpg,4,1\nhall/2.jpg,9,1\nhall/3.jpg,9,9")
    planned = Toposctl("127.0.0.1").json("teach", "lab", manifest, "--rooms", plan, "--dry-run")
    assert counts(planned) == {"kitchen": 1, "office": 1} and planned["unlabelled"] == 2


def test_following_a_video_prints_each_change_of_place(lab, tour, ranges):
    ctl = Toposctl(lab.daemon.url)
    ctl("teach", "lab", tour, "--ranges", ranges)
    changes = [row for row in rows(ctl("follow", "lab", tour).stdout) if row[2] != "(unknown)"]
    assert [row[2] for row in changes] == list(PLACES)
    assert "0:00:08.0" <= changes[2][0] <= "0:00:10.0"
    with open(tour, "rb") as stream:
        lines = ctl("follow", "lab", "-", "--rate", 1, "--json", stdin=stream).stdout.splitlines()
    assert [json.loads(line)["seconds"] for line in lines] == list(range(12))


def test_a_change_of_size_does_not_shift_a_videos_times(ranges, tmp_path):
    path = tmp_path / "tour.h264"
    path.write_bytes(b"".join(subprocess.check_output(
        ["ffmpeg", "-loglevel", "error", "-f", "lavfi", "-i", f"testsrc=d={seconds}:s={size}",
         "-pix_fmt", "yuv420p", "-bf", "0", "-f", "h264", "-"])
        for seconds, size in [(3, "64x48"), (7, "128x96")]))
    planned = Toposctl("127.0.0.1").json("teach", "lab", path, "--ranges", ranges, "--dry-run")
    assert counts(planned) == {"kitchen": 20, "corridor": 15, "office": 10}


def test_what_cannot_be_read_as_a_video_is_explained(tour, tmp_path):
    ctl = Toposctl("127.0.0.1")
    teach = ("teach", "lab", "--dry-run", "--place", "hall")
    cut = tmp_path / "cut.mp4"
    cut.write_bytes(tour.read_bytes()[:tour.stat().st_size // 2])
    assert "--skip-unreadable" in ctl(*teach, cut, expect=1).stderr
    assert 0 < ctl.json(*teach, cut, "--skip-unreadable")["frames"] < 24
    assert "No such file" in ctl(*teach, tmp_path / "mistyped", expect=1).stderr
    assert "needs --place" in ctl("teach", "lab", "--dry-run", tour, expect=1).stderr
    without_ffmpeg = Toposctl("127.0.0.1", PATH=str(tmp_path))
    assert "needs the ffmpeg program" in without_ffmpeg(*teach, tour, expect=1).stderr
