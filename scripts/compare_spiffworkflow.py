#!/usr/bin/env python3
"""Runs random splits on SpiffWorkflow, and holds `joinwise check --executable` against it.

With the `values` of a deadlock the case must stick at the split. With random values it must never
take a `dead_branch`, and never stick at a split that joinwise passes.
"""

import argparse
import random
import sys
from collections import Counter
from typing import Any

from random_splits import PYTHON, Values, findings, process, split
from SpiffWorkflow import TaskState  # type: ignore
from SpiffWorkflow.bpmn import BpmnWorkflow  # type: ignore
from SpiffWorkflow.bpmn.parser import BpmnParser  # type: ignore
from SpiffWorkflow.exceptions import WorkflowException  # type: ignore

RUNS = 8


def taken_flows(specification: Any, values: Values) -> set[str] | None:
    """Empty if the case sticks at the split; None if a condition raises an error."""
    case = BpmnWorkflow(specification)
    case.get_next_task(state=TaskState.READY).set_data(**values)
    try:
        case.do_engine_steps()
    except WorkflowException as error:
        return set() if "No conditions satisfied" in str(error) else None
    return {it.task_spec.name.removesuffix("_task") for it in case.get_tasks(state=TaskState.READY)}


def compare(joinwise: str, rng: random.Random, tally: Counter[str]) -> None:
    conditions = [PYTHON.expression(rng, 1) for _ in range(rng.randint(2, 3))]
    model = process(
        split("x", rng.choice(["exclusiveGateway", "inclusiveGateway"]), conditions), "x"
    )
    found = findings(joinwise, model, "--executable")
    parser = BpmnParser()
    parser.add_bpmn_str(model)
    specification = parser.get_spec("process")

    def note(claim: str, holds: bool, values: Values) -> None:
        tally[claim if holds else "differ"] += 1
        if not holds:
            print(f"not {claim}: {conditions} with {values}")

    deadlock = found.get(("deadlock", "x"))
    if deadlock and (taken := taken_flows(specification, deadlock["values"])) is not None:
        note("stuck with a deadlock's values", not taken, deadlock["values"])
    dead = {element for kind, element in found if kind == "dead_branch"}
    # Only whole numbers, and strings that are named, can make a gap that joinwise reports.
    is_passed = not deadlock and "s " not in "".join(conditions)
    for _ in range(RUNS):
        values: Values = {name: rng.randint(-2, 4) for name in "xy"}
        values |= {"s": rng.choice(["", "a", "b", "c"]), "b": rng.random() < 0.5}
        taken = taken_flows(specification, values) or set()
        if dead:
            note("past a dead branch", not taken & dead, values)
        if is_passed:
            note("through a split with no gap", bool(taken), values)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("joinwise", help="the command to test")
    parser.add_argument("--count", type=int, default=200, help="how many splits")
    options = parser.parse_args()
    rng = random.Random(0)
    tally: Counter[str] = Counter()
    for _ in range(options.count):
        compare(options.joinwise, rng, tally)
    print(f"SpiffWorkflow, cases on {options.count} splits: {dict(tally)}")
    return 0 if len(tally) == 3 and "differ" not in tally else 1


if __name__ == "__main__":
    sys.exit(main())
