"""toposctl undoes mistakes, and saves and restores environments."""

import tarfile

import pytest

import pictures
from cli import Toposctl, rows, write_folder
from harness import Daemon, Environment


@pytest.fixture
def mislabelled(tmp_path):
    """Arguments that teach the kitchen as the office."""
    folder = write_folder(tmp_path / "lost", ["kitchen"], range(12))
    return "teach", "lab", folder, "--place", "office", "--robot", "lost"


def answers(environment):
    return [environment.predict(pictures.picture(place, 40))["candidates"]
            for place in pictures.PLACES[:3]]


def places(environment):
    return {place["name"]: place["vectors"] for place in environment.get()["places"]}


@pytest.mark.parametrize("undo", ["rollback {version}", "rollback --time {time}", "retract {batch}",
                                  "retract --robot lost --since 0"])
def test_a_flagged_batch_is_shown_and_undone(ctl, taught, mislabelled, undo):
    before, version = answers(taught), taught.items("/versions")[-1]
    text = ctl(*mislabelled).stdout
    assert "is FLAGGED" in text and ["office", "kitchen", "12"] in rows(text)
    [batch] = ctl.json("history", "lab", "--flagged")["items"]
    assert "FLAGGED" in ctl("history", "lab", batch["id"]).stdout
    spoiled = answers(taught)
    assert spoiled != before

    command, *arguments = undo.format(**{**version, "batch": batch["id"]}).split()
    assert "Nothing was changed" in ctl(command, "lab", *arguments, "--dry-run").stdout
    assert answers(taught) == spoiled
    text = ctl(command, "lab", *arguments).stdout
    assert answers(taught) == before
    assert ("by replaying" in text) == (command == "retract")
    newest = ctl.json("history", "lab", "--last", 2)["items"]
    assert [row["id"] for row in newest] == [row["id"] for row in taught.items("/batches")[-2:]]


@pytest.mark.parametrize("decision, frames", [("approve", 30), ("reject", 18)])
def test_a_held_batch_waits_for_a_decision(ctl, taught, mislabelled, decision, frames):
    ctl("set", "lab", "hold_flagged=true")
    assert "It is held" in ctl(*mislabelled).stdout
    [batch] = ctl.json("history", "lab", "--state", "held")["items"]
    ctl(decision, "lab", batch["id"])
    assert taught.get()["frames_taught"] == frames


def test_versions_are_compared_and_pinned(ctl, taught):
    first = taught.get()["version"]
    second = taught.teach(pictures.frames(["hall"]))["version"]
    gained = str(places(taught)["hall"])
    assert ["hall", gained, "0"] in rows(ctl("compare", "lab", first).stdout)
    assert ["hall", "0", gained] in rows(ctl("compare", "lab", second, first).stdout)
    ctl("pin", "lab", first)
    assert [row[-2:] for row in rows(ctl("versions", "lab").stdout)[-2:]] == \
        [["yes", "no"], ["no", "yes"]]
    assert ctl.json("unpin", "lab", first)["pinned"] is False


def test_a_room_is_split_renamed_merged_and_deleted(ctl, lab):
    lab.teach([pictures.frame(place, view, label="flat", pose={"x": x, "y": 1})
               for x, place in ((1, "kitchen"), (5, "office")) for view in range(4)]
              + pictures.frames(["hall", "store"]))
    split = ("relabel", "lab", "study", "--polygon", "[[4,0],[8,0],[8,3],[4,3]]")
    assert ctl.json(*split, "--dry-run")["vectors"] > 0 and "study" not in places(lab)
    ctl(*split)
    assert {v["pose"]["x"] for v in lab.items("/vectors", place="study")} == {5}
    ctl("rename", "lab", "flat", "kitchen")
    for command in (("rename", "lab", "store", "HALL"), ("delete", "lab", "--place", "study")):
        before = places(lab)
        ctl(*command, "--dry-run")
        assert places(lab) == before
        ctl(*command)
    assert set(places(lab)) == {"kitchen", "hall"}


def test_vectors_are_deleted_and_erased_by_id(ctl, taught):
    first, second, third = [vector["id"] for vector in taught.items("/vectors")[:3]]
    version = taught.get()["version"]
    ctl("delete", "lab", first, second)
    assert ctl.json("erase", "lab", third, "--dry-run")["vectors"] == 1
    ctl("erase", "lab", third)
    assert not {first, second, third} & {vector["id"] for vector in taught.items("/vectors")}
    ctl("rollback", "lab", version)
    assert {first, second, third} & {v["id"] for v in taught.items("/vectors")} == {first, second}


def test_a_refurnished_place_keeps_only_its_new_look(ctl, taught, tmp_path):
    folder = write_folder(tmp_path / "new", ["store"])
    sent = ctl.json("teach", "lab", folder, "--place", "office", "--replace", "office",
                    "--batches", 2)["items"]
    kept = {vector["batch"] for vector in taught.items("/vectors", place="office")}
    assert sent[0]["id"] in kept and kept <= {batch["id"] for batch in sent}


def test_an_export_gives_the_same_answers_elsewhere(ctl, taught, daemons, tmp_path):
    other = daemons()
    there, file = Toposctl(other.url), tmp_path / "lab.topos"
    ctl("export", "lab", file)
    assert file.stat().st_mode & 0o077 == 0
    there("import", "copy", file)
    assert answers(Environment(other, "copy")) == answers(taught)
    assert "--overwrite" in there("import", "copy", file, expect=1).stderr

    taught.teach(pictures.frames(["hall"]))
    with ctl.start("export", "lab", "-", "--no-history") as export:
        there("import", "copy", "-", "--overwrite", stdin=export.stdout)
    assert answers(Environment(other, "copy")) == answers(taught)


def test_a_failed_export_spares_the_old_file(ctl, tmp_path):
    folder = tmp_path / "exports"
    folder.mkdir()
    (folder / "lab.topos").write_text("old")
    ctl("export", "missing", folder / "lab.topos", expect=1)
    assert [file.read_text() for file in folder.iterdir()] == ["old"]


def test_a_backup_unpacks_to_a_store_that_checks_clean(ctl, taught, tmp_path):
    ctl("backup", tmp_path / "store.tar")
    restored = Daemon(tmp_path / "restored")
    with tarfile.open(tmp_path / "store.tar") as tar:
        tar.extractall(restored.data)
    with restored:
        assert answers(Environment(restored, "lab")) == answers(taught)
        assert ["lab", "yes", "-"] in rows(Toposctl(restored.url)("check").stdout)
