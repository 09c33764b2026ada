"""Made the files beside it from the simulated building: python3 tests/system/format-1/make.py

They stand for what users have stored, so once format 1 is released they are never made again."""

import base64
import csv
import json
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

from harness import Daemon, program  # noqa: E402
from test_formats import observe  # noqa: E402


def film(folder, sequence):
    """One frame of each room, from the middle of the robot's time there."""
    subprocess.run([program("topos-eval"), "simulate", folder, "--sequences", sequence,
                    "--frames", "60", "--width", "96", "--quiet"], check=True)
    with open(folder / f"{sequence}.csv") as manifest:
        rows = list(csv.DictReader(manifest))
    rooms = [[row for row in rows if row["place"] == place]
             for place in sorted({row["place"] for row in rows})]
    return [{"place": row["place"], "name": row["file"], "time": row["time"],
             "pose": {axis: float(row[axis]) for axis in ("x", "y", "theta")},
             "image": base64.b64encode((folder / row["file"]).read_bytes()).decode()}
            for row in (room[len(room) // 2] for room in rooms)]


def live(building, first, second):
    """Gives it a row of each kind."""
    building.post("/batches", json={"robot": "tall", "frames": first},
                  headers={"Idempotency-Key": "first"})
    building.teach(second[:3], robot="tall", sequence="cloudy2")
    building.patch("/versions/1", json={"pinned": True})
    wrong = building.teach([{**second[3], "place": "attic"}], robot="lost")
    building.delete(f"/batches/{wrong['id']}")
    renamed = building.patch("/places/kitchen", json={"name": "Küche"})
    building.patch(json={"C": 50})
    building.post("/rollback", json={"version": renamed["version"]})
    building.delete("/vectors/6", params={"erase": True})
    building.post(f"/places/{second[4]['place']}/frames", base64.b64decode(second[4]["image"]))


def main(folder):
    first, second, third = (film(folder / str(run), f"tall_cloudy{run}") for run in (1, 2, 3))
    probes = [{"image": frame["image"]} for frame in third]
    with Daemon(folder) as daemon:
        token = daemon.create_admin_token()
        building = daemon.create("building", quiet_seconds=0)
        live(building, first, second)
        environments = [building]
        for name, features in (("paper", "paper"), ("Sift", "sift(16,0.5)")):
            environments.append(daemon.create(name, features=features, thumbnails=False))
            environments[-1].teach(first)
        (HERE / "building.topos").write_bytes(building.get("/export"))
        seen = {each.name: observe(each, probes) for each in environments}
    with tarfile.open(HERE / "store.tar.gz", "w:gz") as tar:
        for path in sorted(daemon.data.rglob("*.db")):
            tar.add(path, path.relative_to(daemon.data))
    expected = {"token": token, "probes": probes, "environments": seen}
    (HERE / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
