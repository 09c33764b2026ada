"""topos-eval and the demo, run as users run them."""

import csv
import json
import os
import shutil
import statistics
import subprocess
from datetime import datetime

import pytest
from PIL import Image
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from cli import Toposctl, finish
from contract import ROOT
from harness import BUILD, program

METHODS = ["batch", "fixed-partition", "error-driven", "memory-controlled", "default"]
QUICK = "--features=Lx(1,16)+Ly(1,16)+Lx(4,16)+Ly(4,16)@96"
FRAMES = 40
HOSTILE = "=</script><img src=x onerror=alert(1)>\",'"


def start(*arguments, **options):
    return subprocess.Popen(list(map(str, arguments)), text=True, stdout=subprocess.PIPE,
                            stderr=subprocess.PIPE, **options)


def evaluate(*arguments, expect=0):
    return finish(start(program("topos-eval"), *arguments), expect)


def run(taught, tested, *options):
    done = evaluate("run", taught, "--test", *tested, "--json", *options)
    return json.loads(done.stdout)["results"]


def read_rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0].keys())
        writer.writeheader()
        writer.writerows(rows)
    return path


def labelled(building, name):
    """A sequence's files, with whole paths, and places."""
    return [{"file": building / row["file"], "place": row["place"]}
            for row in read_rows(building / f"{name}.csv")]


@pytest.fixture(scope="module")
def building(tmp_path_factory):
    folder = tmp_path_factory.mktemp("building")
    evaluate("simulate", folder, "--frames", FRAMES, "--width=96")
    return folder


@pytest.fixture(scope="module")
def tours(tmp_path_factory):
    """Fewer sequences, with frames close enough for a twin to be recognised."""
    folder = tmp_path_factory.mktemp("tours")
    evaluate("simulate", folder, "--frames=150", "--width=96",
             "--sequences=tall_cloudy[12], tall_night1")
    return [folder / f"tall_{name}.csv" for name in ("cloudy1", "cloudy2", "night1")]


@pytest.fixture(scope="module")
def report(building, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    evaluate("paper", *building.glob("*.csv"), "--out", folder, "--batches=2", QUICK)
    return folder


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    for argument in "--headless=new", "--no-sandbox", "--disable-dev-shm-usage":
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


def show(browser, page):
    """Opens the report, which must raise no error, and gives the data of each chart."""
    browser.get(page.as_uri())
    assert browser.get_log("browser") == []
    return browser.execute_script("""return Object.values(Chart.instances).map(
        chart => chart.data.datasets.map(({label, data}) => ({label, data: [...data]})))""")


def test_the_building_has_24_timed_sequences_whose_poses_lie_in_their_rooms(building):
    plan = json.loads((building / "rooms.json").read_text())
    rooms = {room["place"]: room["polygon"] for room in plan["rooms"]}
    manifests = list(building.glob("*.csv"))
    assert (len(manifests), len(rooms)) == (24, 5)
    for manifest in manifests:
        rows = read_rows(manifest)
        assert {row["place"] for row in rows} == set(rooms)
        first, sixth = (datetime.fromisoformat(rows[i]["time"]) for i in (0, 5))
        assert (sixth - first).total_seconds() == 1
        assert Image.open(building / rows[FRAMES - 1]["file"]).size == (96, 72)
        for row in rows:
            (west, south), _, (east, north), _ = rooms[row["place"]]
            assert west <= float(row["x"]) <= east and south <= float(row["y"]) <= north


def test_a_sequence_depends_on_the_seed_alone(building, tmp_path):
    def film(folder, *options):
        if options:
            evaluate("simulate", folder, "--frames", FRAMES, "--width=96",
                     "--sequences=short_sunny3", *options)
        return [path.read_bytes() for path in sorted(folder.glob("short_sunny3/*"))]

    assert film(tmp_path / "a/b", "--threads=1") == film(building)
    assert not set(film(tmp_path / "c", "--seed=2")) & set(film(building))


def test_a_model_of_one_lighting_does_clearly_worse_on_another(tours):
    twin, night = run(tours[0], tours[1:], QUICK)[0]["tests"]
    assert twin["accuracy"] > 75 and night["accuracy"] < twin["accuracy"] - 10


def test_shared_distances_give_what_each_method_gives_alone(tours):
    together = run(tours[0], tours[1:2], "--compare", "--every=2")
    assert [row["method"] for row in together] == METHODS
    for row in together[2:]:
        paper = ["--method", row["method"], "--reduction=span", "--strictness=0"]
        alone, = run(tours[0], tours[1:2], "--every=2", *paper * (row["method"] != "default"))
        assert (alone["support_vectors"], alone["tests"]) == (row["support_vectors"], row["tests"])
    assert together[0]["frames_stored"] == 75 > together[2]["frames_stored"]


def test_the_papers_reduction_has_no_cap_and_no_floor(tours):
    def vectors(*options):
        return run(tours[0], tours[1:2], QUICK, "--reduction=span", *options)[0]["support_vectors"]

    assert vectors("--max-vectors=10") == vectors() > 50
    assert vectors("--tau=1") == 5


def test_tuned_settings_give_the_same_model_in_the_daemon(tours, daemon):
    tuned = json.loads(evaluate("tune", tours[0], QUICK, "--json").stdout)
    settings = tuned["paper_settings"]
    fixed, = (row for row in tuned["tried"] if row["method"] == "fixed-partition")
    chosen = next(row for row in tuned["tried"] if row["tau"] == settings["tau"])
    assert chosen["accuracy"] >= fixed["accuracy"] - 1
    assert min(row["accuracy"] for row in tuned["tried"]) < fixed["accuracy"] - 1

    here, = run(tours[0], tours[1:2], *(f"--{name}={value}" for name, value in settings.items()))
    lab, toposctl = daemon.create("lab", **settings), Toposctl(daemon.url)
    toposctl("teach", "lab", tours[0], "--batches=5")
    assert lab.get()["support_vectors"] == here["support_vectors"]
    assert toposctl.json("test", "lab", tours[1])["right"] == here["tests"][0]["right"]


def test_tuning_is_not_flattered_by_neighbouring_frames(building, tmp_path):
    """Each picture comes four times running, under a label that says nothing of it."""
    rows = [{**row, "place": "ab"[i % 2]}
            for i, row in enumerate(labelled(building, "tall_cloudy1")) for _ in range(4)]
    tuned = json.loads(evaluate("tune", write_rows(tmp_path / "m.csv", rows), QUICK,
                                "--json").stdout)
    assert max(row["accuracy"] for row in tuned["tried"]) < 75


def test_blank_frames_are_not_taught_and_never_right(building, tmp_path):
    Image.new("RGB", (96, 72)).save(tmp_path / "black.jpg")
    rows = [{"file": "black.jpg", "place": "KITCHEN"}, *labelled(building, "tall_cloudy1")]
    manifest = write_rows(tmp_path / "m.csv", rows)
    batch = run(manifest, [manifest], QUICK, "--compare", "--C=1000")[0]
    assert batch["frames_stored"] == batch["tests"][0]["right"] == FRAMES
    assert batch["tests"][0]["frames"] == FRAMES + 1


def test_the_summary_is_the_mean_and_deviation_of_the_csv(report):
    results = json.loads((report / "results.json").read_text())
    for key, orderings, stages in ("experiment1", 36, 3), ("experiment2", 12, 6):
        steps, vectors = (read_rows(report / f"{key}-{name}.csv") for name in ("steps", "vectors"))
        for method in results[key]["methods"]:
            last = [row for row in steps
                    if (row["method"], row["step"]) == (method["method"], str(2 * stages))]
            tests = len(method["accuracy"])
            right = [float(row["accuracy"]) for row in last[tests - 1::tests]]
            assert len(right) == orderings
            assert (statistics.mean(right), statistics.stdev(right)) == pytest.approx(
                [method["accuracy"][-1][what][-1] for what in ("mean", "deviation")], abs=0.01)
            kept = [row["stage"] for row in vectors if row["method"] == method["method"]]
            assert len(kept) == sum(int(row["vectors"]) for row in last[::tests])
            assert kept.count("2") / orderings == pytest.approx(method["origins"]["mean"][1], 1e-4)
    assert [row["frames"] for row in read_rows(report / "timing.csv")] == [str(6 * FRAMES)] * 5


def test_no_result_depends_on_threads_or_the_order_of_operands(building, report, tmp_path):
    evaluate("paper", *sorted(building.glob("*.csv"), reverse=True), "--out", tmp_path, QUICK,
             "--batches=2", "--only=2", "--threads=3")
    assert read_rows(tmp_path / "experiment2-steps.csv") == read_rows(
        report / "experiment2-steps.csv")
    assert not (tmp_path / "experiment1-steps.csv").exists()


def test_the_report_draws_every_figure_from_one_file(browser, report, tmp_path):
    results = json.loads((report / "results.json").read_text())
    shutil.copy(report / "report.html", tmp_path)
    charts = show(browser, tmp_path / "report.html")
    assert len(charts) == 2 + 4 + 6
    for line, method in zip(charts[1], results["experiment1"]["methods"], strict=True):
        assert [point["y"] for point in line["data"]] == method["vectors"]["mean"]
    assert browser.execute_script(
        "return [...document.images].map(image => image.naturalWidth > 0)") == [True] * 8


def test_names_stay_text_in_the_report_and_the_csv(browser, building, tmp_path):
    manifests = [write_rows(tmp_path / f"{name}.csv", [
        {**row, "place": HOSTILE + row["place"]} for row in labelled(building, source)])
        for name, source in [("=a<b>", "tall_cloudy1"), ("@b", "tall_night1")]]
    evaluate("paper", *manifests, "--out", tmp_path, "--title", HOSTILE, QUICK)
    show(browser, tmp_path / "report.html")
    assert browser.find_element(By.TAG_NAME, "h1").text.endswith(HOSTILE)
    assert HOSTILE in browser.find_element(By.CLASS_NAME, "pictures").text
    assert "no twins" in browser.find_element(By.TAG_NAME, "main").text
    for row in read_rows(tmp_path / "experiment1-vectors.csv"):
        assert row["place"].startswith("'" + HOSTILE) and row["sequence"] in ("'=a<b>", "'@b")


def test_idol2_and_cold_folders_are_read_as_distributed(building, tmp_path):
    idol2, cold = tmp_path / "min_cloudy1", tmp_path / "min_cloudy2"
    for folder in idol2, cold / "std_cam", cold / "localization":
        folder.mkdir(parents=True)
    with (cold / "localization/places.lst").open("w") as places:
        for i, row in enumerate(read_rows(building / "tall_cloudy1.csv")):
            room, pose = row["place"][:2].upper(), f"x{row['x']}_y{row['y']}_a{row['theta']}.jpeg"
            shutil.copy(building / row["file"], idol2 / f"t{i}.5_r{room}_{pose}")
            shutil.copy(building / row["file"], cold / f"std_cam/t{i}.5_{pose}")
            print(f"t{i}.5_{pose} {room}", file=places)
    evaluate("paper", idol2, cold, "--out", tmp_path, QUICK, "--C=1000")
    results = json.loads((tmp_path / "results.json").read_text())
    assert results["map"]["posed"] and not results["experiment2"]["halved"]
    assert results["experiment1"]["methods"][0]["accuracy"][0]["mean"][-1] == 100


@pytest.mark.parametrize("arguments, status, words", [
    ("", 2, "Usage"),
    ("run one.csv", 2, "--test"),
    ("run one.csv --test one.csv --speed 3", 2, "no option --speed"),
    ("run one.csv --test one.csv --tau", 2, "--tau needs a value"),
    ("run one.csv --test one.csv --method best", 2, "memory-controlled"),
    ("run one.csv --test one.csv --compare --max-vectors 9", 1, "max_vectors cannot be set"),
    ("run one.csv --test absent.csv", 1, "absent.csv"),
    ("run one.csv --test one.csv", 1, "cut.jpg"),
    ("paper one.csv", 1, "at least two sequences"),
    ("tune one.csv", 1, "two places"),
    ("simulate out --sequences tall_foggy1", 1, "tall_foggy1"),
    ("simulate one.csv", 1, "Not a directory"),
])
def test_a_mistake_is_named_and_nothing_is_written(building, tmp_path, arguments, status, words):
    (tmp_path / "cut.jpg").write_bytes((building / "tall_night1/00001.jpg").read_bytes()[:900])
    (tmp_path / "one.csv").write_text("file,place\ncut.jpg,hall\n")
    done = finish(start(program("topos-eval"), *arguments.split(), cwd=tmp_path), status)
    assert words in done.stderr and not done.stdout
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("command", ["run", "paper", "tune", "simulate"])
def test_the_man_page_has_every_option(command):
    page = (ROOT / "src/eval/topos-eval.1").read_text().replace("\\-", "-")
    options = [line.split()[0] for line in evaluate(command, "--help").stdout.splitlines()
               if line.startswith("  --")]
    assert len(options) > 4 and [option for option in options if option not in page] == []


def test_the_demo_has_two_robots_tracked_and_leaves_no_files(daemon, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    done = finish(start(ROOT / "scripts/demo", BUILD, daemon.url, 5,
                        env={**os.environ, "TMPDIR": str(scratch)}))
    right, _, asked, *_ = done.stdout.splitlines()[-1].split()
    assert int(right) >= 7 and asked == "10"
    robots = daemon.get("/v1/environments/demo/robots")["items"]
    assert {robot["robot"] for robot in robots} == {"tall", "short"}
    assert not list(scratch.iterdir())
