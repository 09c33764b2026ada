"""Times Topos beside the Python baseline, and prints each figure beside its target.

Programs are found in $TOPOS_BUILD, and the baseline and real data in $TOPOS_SHARED.
The exit status is 1 if a target was missed."""

import argparse
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
sys.path += [str(ROOT / "tests/system"), str(ROOT / "clients/python")]

import interfaces  # noqa: E402
import load  # noqa: E402
import ratios  # noqa: E402
import scale  # noqa: E402
from harness import SHARED  # noqa: E402
from report import Report  # noqa: E402

USUAL = {
    "sets": ratios.real_sets,
    "images": ratios.other_images,
    "processors": ratios.instruction_sets,
    "interfaces": interfaces.clients,
    "requests": interfaces.requests,
    "saturation": load.saturation,
    "learning": load.latency_while_learning,
    "memory": load.memory,
}
SCALE = {
    "growth": scale.growth,
    "batch": scale.large_batches,
    "environments": scale.environments,
    "photos": scale.photos,
}
SECTIONS = USUAL | SCALE
GROUPS = {"usual": USUAL, "scale": SCALE, "all": SECTIONS}


def main():
    parser = argparse.ArgumentParser("tests/bench/speed", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SECTION",
                        help=f"{', '.join(SECTIONS)}; or {', '.join(GROUPS)} (default: usual)")
    names = parser.parse_args().names or ["usual"]
    if unknown := set(names) - set(SECTIONS) - set(GROUPS):
        parser.error(f"there is no section {', '.join(unknown)}; see --help")
    if not (SHARED / "baseline").is_dir():
        print(f"Skipped: the baseline and the real data are not in {SHARED}; set TOPOS_SHARED.")
        return 0
    report = Report()
    for name in (section for name in names for section in GROUPS.get(name, [name])):
        report.heading(name, SECTIONS[name].__doc__)
        with tempfile.TemporaryDirectory(prefix="topos-bench-") as folder:
            SECTIONS[name](report, Path(folder))
    return report.finish()


if __name__ == "__main__":
    sys.exit(main())
