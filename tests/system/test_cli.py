"""toposctl teaches, asks and reports, against the real daemon."""

import json
import os
import pty
import subprocess

import pytest

import pictures
from cli import PLACES, Toposctl, finish, rows, write_folder
from contract import ROOT
from harness import Environment, PATIENCE


def test_a_folder_is_taught_in_interleaved_batches_and_then_recognised(ctl, daemon, site, tmp_path):
    ctl("create", "lab", "method=fixed-partition")
    taught = ctl("teach", "lab", site, "--batches", 2, "--robot", "minnie")
    assert "Sent 18 frames in 2 batches" in taught.stdout and taught.stderr == ""
    for batch in Environment(daemon, "lab").items("/batches"):
        assert {p["name"]: p["frames"] for p in batch["places"]} == dict.fromkeys(PLACES, 3)
        assert (batch["robot"], batch["sequence"]) == ("minnie", "site")

    unseen = write_folder(tmp_path / "unseen", views=range(20, 32))
    items = ctl.json("predict", "lab", unseen)["items"]
    assert len(items) == 36
    assert all(f"/{item['candidates'][0]['place']}/" in item["file"] for item in items)
    assert ["frames", "taught", "18"] in rows(ctl("show", "lab").stdout)
    assert rows(ctl("environments").stdout)[1][:2] == ["lab", "3"]


def test_a_manifest_gives_vectors_their_provenance(ctl, lab, site):
    (site / "walk.csv").write_bytes(
        "\ufeffFile;Place;Time;X;Y;Theta\r\nkitchen\\0.jpg;Küche;1798884000,5;1,5;-2;0,25\r\n"
        "office\\1.jpg;office;;;;\r\n".encode())
    ctl("teach", "lab", site / "walk.csv")
    [vector] = ctl.json("vectors", "lab", "--place", "Küche")["items"]
    assert vector["name"] == "kitchen/0.jpg" and vector["sequence"] == "walk"
    assert vector["time"] == "2027-01-02T10:00:00.500000Z"
    assert vector["pose"] == {"x": 1.5, "y": -2, "theta": 0.25}
    assert "1.50, -2.00" in ctl("vectors", "lab").stdout


def test_testing_counts_each_confusion(ctl, taught, site, tmp_path):
    for view in (0, 1):
        (site / f"kitchen/{view}.jpg").rename(site / f"office/wrong{view}.jpg")
    (site / "corridor").rename(site / "CORRIDOR")
    report = ctl.json("test", "lab", site)
    assert (report["frames"], report["right"]) == (18, 16)
    assert report["confusions"] == [{"taught": "office", "guessed": "kitchen", "count": 2}]
    text = ctl("test", "lab", site).stdout
    assert ["office", "0", "2", "6"] in rows(text) and "Accuracy 88.9%" in text


def test_every_unreadable_file_is_named_and_can_be_skipped(ctl, lab, site):
    (site / "kitchen/cut.jpg").write_bytes(pictures.picture("kitchen")[:900])
    (site / "office/phone.webp").write_bytes(pictures.picture("office", kind="WEBP"))
    (site / "office/dark.jpg").write_bytes(pictures.black())
    refused = ctl("teach", "lab", site, expect=1).stderr
    for words in ("kitchen/cut.jpg", "phone.webp", "WebP", "2 files", "--skip-unreadable"):
        assert words in refused
    (site / "corridor/empty.jpg").touch()
    assert "3 files" in ctl("teach", "lab", site, expect=1).stderr
    assert lab.items("/batches") == []
    assert ctl("test", "lab", site, expect=1).stdout == ""

    done = ctl("teach", "lab", site, "--skip-unreadable").stdout
    assert "3 unreadable files" in done and "black or flat: office/dark.jpg" in done
    assert lab.get()["frames_taught"] == 18
    assert len(ctl.json("predict", "lab", site, expect=1)["items"]) == 19


def test_a_source_past_the_limit_of_one_batch_is_split(ctl, lab, site):
    # Padding after a JPEG's end is ignored, and a time makes the batch travel as base64.
    for place in PLACES[:2]:
        (site / f"{place}.jpg").write_bytes(pictures.picture(place) + bytes(2_000_000))
    lines = [f"{place}.jpg,{place},1798884000" for place in PLACES[:2] for _ in range(13)]
    (site / "big.csv").write_text("\n".join(["file,place,time", *lines]))
    batches = ctl.json("teach", "lab", site / "big.csv")["items"]
    assert [(batch["frames"], len(batch["places"])) for batch in batches] == [(13, 2), (13, 2)]


@pytest.mark.parametrize("name", ['say "hi" \\ 100%22', "a/b?c#d&e=f+g", "..", "-x", "台所 $(id)"])
def test_any_text_is_a_place(shared_daemon, site, name):
    ctl = Toposctl(shared_daemon.url)
    ctl("create", "names")
    ctl("teach", "names", site / "kitchen", "--place", name)
    assert {v["place"] for v in ctl.json("vectors", "names", "--place", name)["items"]} == {name}
    ctl("rename", "--", "names", name, "plain")
    assert [place["name"] for place in ctl.json("show", "names")["places"]] == ["plain"]
    ctl("destroy", "names", "--yes")


def test_place_is_not_mistaken_for_a_choice_among_labelled_frames(ctl, lab, site):
    manifest = site / "all.csv"
    manifest.write_text("file,place\n" + "".join(
        f"{file},{file.parent.name}\n" for file in site.glob("*/*.jpg")))
    for source in (site, manifest):
        assert "other places" in ctl("teach", "lab", source, "--place", "Kitchen", expect=1).stderr
    assert lab.get()["frames_taught"] == 0
    assert "--place" in ctl("teach", "lab", site / "kitchen", expect=1).stderr
    [batch] = ctl.json("teach", "lab", site, "--place", "ground floor")["items"]
    assert [place["name"] for place in batch["places"]] == ["ground floor"]


def test_tables_align_wide_text_and_drop_control_characters(ctl, taught, tmp_path):
    files = [tmp_path / name for name in ("台所.jpg", "abcd.jpg", "\x1b[2J.jpg")]
    for file in files:
        file.write_bytes(pictures.picture("kitchen"))
    lines = ctl("predict", "lab", *files).stdout.splitlines()
    assert lines[1].replace("台所", "abcd") == lines[2] == lines[3].replace("?[2J", "abcd")


def test_a_terminal_gets_a_progress_bar(ctl, lab, site):
    master, terminal = pty.openpty()
    finish(ctl.start("teach", "lab", site, "--batches", 3, stderr=terminal))
    os.close(terminal)
    shown = b""
    with open(master, "rb", buffering=0) as screen, pytest.raises(OSError):
        while True:
            shown += screen.read(4096)
    assert b"[##########                    ] 6 of 18 frames" in shown


def test_an_explanation_names_taught_files(ctl, taught, site):
    text = ctl("predict", "lab", site / "office/2.jpg", "--explain", "--robot", "r2").stdout
    assert "could be office:" in text and "office-2.jpg" in text and "tracked" in text
    assert rows(ctl("robots", "lab").stdout)[1][0] == "r2"


def test_settings_are_given_as_they_are_shown(ctl, daemon):
    ctl("create", "lab", "features=paper", "max-vectors=300", "C=.5", "thumbnails=false")
    shown = rows(ctl("set", "lab", "C=auto", "hold_flagged=true").stdout)
    for setting in ("max_vectors 300", "C auto", "thumbnails false", "hold_flagged true"):
        assert setting.split() in shown
    assert "colour" in ctl("set", "lab", "colour=red", expect=1).stderr
    assert "--yes" in ctl("destroy", "lab", expect=2).stderr
    ctl("destroy", "lab", "--yes")
    assert "lab" in ctl("show", "lab", expect=1).stderr


def test_a_long_list_is_read_to_its_end(ctl, daemon):
    lab = daemon.create("lab", features="vector", method="batch")
    lab.teach([{"place": PLACES[i % 2], "vector": [1, i / 1200, i % 7]} for i in range(1200)])
    ids = [vector["id"] for vector in ctl.json("vectors", "lab")["items"]]
    assert len(set(ids)) == len(ids) == lab.get()["support_vectors"] > 1000


def test_the_curl_example_runs_from_start_to_end(daemon, site):
    token = daemon.create_admin_token()
    done = subprocess.run(
        [ROOT / "clients/curl/example.sh", site, site / "office/1.jpg"], timeout=PATIENCE,
        env=Toposctl(daemon.url, TOPOS_TOKEN=token).env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    _, batch, answer, explained, vectors, undo = (
        json.loads(step.partition("\n")[2]) for step in ("\n" + done.stdout).split("\n# ")[1:])
    assert batch["frames"] == 18 and answer["place"] == "office" and len(vectors["items"]) == 3
    assert explained["explanation"][0]["place"] == "office" and undo["retracted"] == [batch["id"]]
