"""Prints Markdown tables, and keeps count of the targets."""

import inspect
import os
import re
import time
from pathlib import Path


def figure(value):
    """Three digits are as many as a timing has."""
    if not isinstance(value, float):
        return f"{value:,}" if isinstance(value, int) else str(value)
    return f"{value:,.0f}" if abs(value) >= 99.95 else f"{value:#.3g}"


class Report:
    def __init__(self):
        self.verdicts, self.began = [], time.monotonic()
        model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        print(f"{model[1] if model else os.uname().machine}, {len(os.sched_getaffinity(0))} "
              f"processors, Linux {os.uname().release}, load {os.getloadavg()[0]:.1f} at the start")

    def heading(self, name, text):
        print(f"\n## {name}\n\n{inspect.cleandoc(text)}", flush=True)

    def table(self, *columns):
        print()
        self.row(*columns)
        print("|" + "---|" * len(columns), flush=True)

    def row(self, *cells):
        print(f"| {' | '.join(map(figure, cells))} |", flush=True)

    def line(self, text):
        print(f"\n{text}", flush=True)

    def at_least(self, value, target):
        return self.judge(value, value >= target, f"at least {target:g}")

    def at_most(self, value, target):
        return self.judge(value, value <= target, f"at most {target:g}")

    def judge(self, value, met, target):
        self.verdicts.append(met)
        return f"{figure(value)} ({'' if met else 'MISSED: '}{target})"

    def finish(self):
        self.line(f"{sum(self.verdicts)} of {len(self.verdicts)} targets met, "
                  f"in {time.monotonic() - self.began:.0f} s.")
        return int(not all(self.verdicts))
