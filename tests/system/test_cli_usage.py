"""toposctl's command line, and the manuals and completion that must agree with its tables."""

import re
import subprocess

import pytest

from cli import Toposctl
from contract import ROOT
from harness import program

# Help needs no server.
ctl = Toposctl("none://")


def listed(text):
    """The (name, meaning) of each command and option in some help."""
    return re.findall(r"^  (\S.*?) {2,}(.*)$", text, re.MULTILINE)


@pytest.fixture(scope="module")
def table():
    commands = [row for row in listed(ctl("help").stdout) if not row[0].startswith("-")]
    options = {row for usage, _ in commands for row in listed(ctl("help", usage.split()[0]).stdout)}
    assert len(commands) > 20 and len(options) > 20
    return commands, options


@pytest.mark.parametrize("arguments, words", [
    ([], "name a command"),
    (["taech"], '"taech" is not a command'),
    (["teach", "lab"], "teach needs SOURCE"),
    (["show", "lab", "more"], '"more" is more than show takes'),
    (["show", "lab", "--dry-run"], "show does not take --dry-run"),
    (["show", "lab", "--colour"], "--colour is not an option"),
    (["teach", "lab", "x", "--batches"], "--batches needs a value"),
    (["teach", "lab", "x", "--batches", "0"], "1 or more"),
    (["delete", "lab", "--place", ""], "--place is empty"),
    (["delete", "lab", ""], "argument 2 of delete is empty"),
    (["delete", "lab", "--place", "a", "--place", "b"], "given twice"),
    (["delete", "lab"], "say which vectors"),
    (["delete", "lab", "kitchen"], "not a whole number"),
    (["rollback", "lab"], "either a version or --time"),
    (["rollback", "lab", "--time", "2027-01-02T10:00:00"], "no zone"),
    (["retract", "lab", "--robot", "r2"], "--robot and --since"),
    (["set", "lab", "frozen"], "max_vectors=1000"),
])
def test_a_mistyped_command_is_explained(shared_daemon, arguments, words):
    assert words in Toposctl(shared_daemon.url)(*arguments, expect=2).stderr


def test_the_man_page_has_every_command_and_option_as_the_help_does(table):
    page = (ROOT / "clients/cli/toposctl.1").read_text()
    entries = re.findall(r"^\.TP\n\\fB(.*)\n(.*)\.$", page, re.MULTILINE)
    plain = {(re.sub(r"\\f.|\\", "", tag), meaning.lower()) for tag, meaning in entries}
    commands, options = table
    assert plain == {(name, meaning.lower()) for name, meaning in [*commands, *options]}


def test_the_manual_names_every_command_and_only_options_that_exist(table):
    manual = (ROOT / "docs/toposctl.md").read_text()
    commands, options = table
    assert [usage for usage, _ in commands if f"toposctl {usage.split()[0]}" not in manual] == []
    used = {option for line in re.findall(r"toposctl .*", manual)
            for option in re.findall(r"--[a-z-]+", line)}
    assert used <= {name.split()[0] for name, _ in options}


@pytest.mark.parametrize("typed, offered", [
    (["re"], ["reject", "retract", "relabel", "rename", "revoke"]),
    (["help", "ex"], ["export"]),
    (["--patience", "3", "rollback", "lab", "--t"], ["--time"]),
    (["teach", "s"], ["shared"]),
    (["teach", "--robot", "s"], []),
    (["teach", "shared", "s"], []),
])
def test_completion_offers_commands_options_and_environments(shared_taught, typed, offered):
    script = '''source "$1"; COMP_WORDS=("${@:2}"); COMP_CWORD=$(($# - 2))
        _toposctl "$2" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}"'''
    done = subprocess.run(
        ["bash", "-c", script, "bash", ROOT / "clients/cli/completion/toposctl",
         program("toposctl"), *typed],
        env=Toposctl(shared_taught.daemon.url).env, capture_output=True, text=True, check=True)
    assert done.stdout.split() == offered
