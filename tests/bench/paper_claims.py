"""Holds the claims of Luo et al. (2006) against the results of `topos-eval paper`.

The paper gives its claims in words. The thresholds here are our reading of them: "as accurate" is
within a point, "levels off" is that the last sequence adds at most a quarter of what the first did,
and "favours" is a share at least a tenth above the batch method's, which has no order to favour.
"""

import csv
import math
import statistics

BATCH, FIXED, ERRORS, CONTROLLED = "batch", "fixed-partition", "error-driven", "memory-controlled"
LEVEL = 0.25
FAVOUR = 1.1
DOORWAY_METRES = 0.75  # from a change of place along the path
TURN_DEGREES_A_METRE = 45


class Experiment:
    """Means over the orderings of one experiment."""

    def __init__(self, results, number):
        self.batches = results["batches"]
        self.methods = {row["method"]: row for row in results[f"experiment{number}"]["methods"]}

    def right(self, method, checkpoint=-1):
        tests = self.methods[method]["accuracy"]
        return sum(test["mean"][checkpoint] for test in tests) / len(tests)

    def vectors(self, method, step=-1):
        return self.methods[method]["vectors"]["mean"][step]

    def growth(self, method):
        """What the last sequence added, as a share of what the first did."""
        added = self.vectors(method) - self.vectors(method, -1 - self.batches)
        return added / self.vectors(method, self.batches - 1)

    def share(self, method, stage):
        return self.methods[method]["origins"]["mean"][stage] / self.vectors(method)


def claims_of_both(e):
    right, vectors, others = e.right, e.vectors, (BATCH, FIXED, CONTROLLED)
    yield ("fixed-partition equals batch on fewer vectors",
           right(BATCH) - right(FIXED) <= 1 and vectors(FIXED) < vectors(BATCH),
           f"{right(FIXED) - right(BATCH):+.2f} points, {vectors(FIXED) / vectors(BATCH):.0%}")
    yield ("both keep growing", min(e.growth(BATCH), e.growth(FIXED)) > LEVEL,
           f"the last sequence adds {e.growth(BATCH):.0%} and {e.growth(FIXED):.0%}")
    yield ("error-driven is the smallest", vectors(ERRORS) < min(map(vectors, others)),
           f"{vectors(ERRORS):.0f} against {min(map(vectors, others)):.0f}")
    yield ("error-driven is the least accurate", right(ERRORS) < min(map(right, others)),
           f"{right(ERRORS):.1f} against {min(map(right, others)):.1f}")
    for method in ERRORS, FIXED:
        yield (f"{method} clings to old vectors", e.share(method, 0) >= FAVOUR * e.share(BATCH, 0),
               f"{e.share(method, 0):.0%} from the first sequence, batch {e.share(BATCH, 0):.0%}")
    yield ("memory-controlled is as accurate as batch", right(BATCH) - right(CONTROLLED) <= 1,
           f"{right(CONTROLLED) - right(BATCH):+.2f} points")
    yield ("on half the vectors", 2 * vectors(CONTROLLED) <= vectors(BATCH),
           f"{vectors(CONTROLLED) / vectors(BATCH):.0%}")
    yield ("it favours recent vectors", e.share(CONTROLLED, -1) >= FAVOUR * e.share(BATCH, -1),
           f"{e.share(CONTROLLED, -1):.1%} from the last sequence, batch {e.share(BATCH, -1):.1%}")


def claims_of_changing_data(e):
    tests = [test["mean"] for test in e.methods[CONTROLLED]["accuracy"]]
    unseen = sum(test[0] for test in tests[1:]) / len(tests[1:])
    yield ("one sequence generalises poorly", tests[0][0] - unseen >= 10,
           f"{tests[0][0]:.1f} on its twin, {unseen:.1f} on the others")
    gains = [sum(test[stage] - test[stage - 1] for test in tests[stage + 1:])
             / len(tests[stage + 1:]) for stage in range(1, len(tests) - 1)]
    yield ("each further one helps on conditions not yet taught", min(gains) > 0,
           ", ".join(f"{gain:+.1f}" for gain in gains) + " points")


def read_rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def claims_of_levelling(results, report):
    """Over all orderings, and over those whose last sequence is the twin of one already taught."""
    steps, batches = read_rows(report / "experiment1-steps.csv"), results["batches"]
    twins = [[(int(name[-1]) - 1) // 2 for name in ordering["taught"]]
             for ordering in results["experiment1"]["orderings"]]
    similar = {str(i + 1) for i, pairs in enumerate(twins) if pairs[-1] in pairs[:-1]}
    for title, rows in [("", steps),
                        (" on a twin", [row for row in steps if row["ordering"] in similar])]:
        def after(column, stage, method=CONTROLLED):
            return statistics.mean(float(row[column]) for row in rows if row["method"] == method
                                   and int(row["step"]) == stage * batches)

        growth, batch = ((after("vectors", 3, method) - after("vectors", 2, method))
                         / after("vectors", 1, method) for method in (CONTROLLED, BATCH))
        gain = after("accuracy", 3) - after("accuracy", 2)
        yield (f"its size levels off{title}", growth <= LEVEL,
               f"the last sequence adds {growth:.0%}, for batch {batch:.0%}")
        yield f"its accuracy levels off{title}", abs(gain) <= 1, f"it adds {gain:+.2f} points"


def doorways_and_turns(manifest):
    """For each frame's name: is it near a change of place, and is the robot turning?"""
    rows = read_rows(manifest)
    points = [(float(row["x"]), float(row["y"])) for row in rows]
    doors = [points[i] for i in range(1, len(rows)) if rows[i]["place"] != rows[i - 1]["place"]]
    kinds = {}
    for i, row in enumerate(rows):
        before, after = max(i - 2, 0), min(i + 2, len(rows) - 1)
        turn = math.remainder(float(rows[after]["theta"]) - float(rows[before]["theta"]), math.tau)
        kinds[row["file"]] = {
            "doorways": any(math.dist(points[i], door) < DOORWAY_METRES for door in doors),
            "turns": math.degrees(abs(turn))
            > TURN_DEGREES_A_METRE * math.dist(points[before], points[after])}
    return kinds


def claims_of_positions(report, building):
    frames = {}
    for manifest in building.glob("*.csv"):
        frames.update(doorways_and_turns(manifest))
    oldest = [frames[row["name"]] for row in read_rows(report / "experiment1-vectors.csv")
              if row["method"] == CONTROLLED and row["stage"] == "1"]
    for kind in "doorways", "turns":
        kept = sum(frame[kind] for frame in oldest) / len(oldest)
        usual = sum(frame[kind] for frame in frames.values()) / len(frames)
        yield (f"it keeps old vectors longest at {kind}", kept >= FAVOUR * usual,
               f"{kept:.0%} of its oldest vectors, {usual:.0%} of all frames")


def claims_of_speed(results):
    timing = {row["method"]: row for row in results["timing"]}
    step = timing[BATCH]["cold_seconds"] / timing[CONTROLLED]["step_seconds"]
    prediction = timing[BATCH]["predict_seconds"] / timing[CONTROLLED]["predict_seconds"]
    yield "its last step is 4.5 times as fast as batch's", step >= 4.5, f"{step:.1f} times"
    yield "and 9 times, our target", step >= 9, f"{step:.1f} times"
    yield "prediction is over twice as fast", prediction > 2, f"{prediction:.1f} times"


def judge(results, report, building):
    """Gives each claim, whether it holds, and what was measured. Only `building` has poses."""
    for number in 1, 2:
        for claim, *verdict in claims_of_both(Experiment(results, number)):
            yield f"{number}: {claim}", *verdict
    yield from claims_of_changing_data(Experiment(results, 2))
    if building:
        yield from claims_of_levelling(results, report)
        yield from claims_of_positions(report, building)
        yield from claims_of_speed(results)
