#!/usr/bin/env python3
"""Holds `joinwise query` and `joinwise check` against NuSMV, on the models in some folders.

Each model gets seeded random formulas over its own tasks, and is exported with them.
A model that either tool cannot finish in time is skipped, and counted as such.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ENDINGS = {".bpmn", ".dot", ".json", ".pnml", ".tpn", ".uml", ".xmi", ".xrl"}
RULES = {"always": 1, "never": 1, "requires": 2, "together": 2, "exclusive": 3, "one_of": 2}
RANDOM_FORMULAS = 8
# A row of NuSMV's `show_property`, such as "[CTL  True  N/A  option_to_complete]".
PROPERTY = re.compile(r"\[CTL\s+(True|False)\s+\S+\s+(\w+)\]")


class SkippedError(Exception):
    """The model cannot be compared, for the reason given."""


@dataclass(frozen=True)
class Tools:
    joinwise: str
    nusmv: str
    seconds: float

    def run(self, *command: str | Path) -> subprocess.CompletedProcess[str]:
        try:
            return subprocess.run(
                command, capture_output=True, text=True, timeout=self.seconds, check=False
            )
        except subprocess.TimeoutExpired as error:
            raise SkippedError(f"{Path(command[0]).name} ran out of time") from error

    def reports(self, *arguments: str | Path) -> list[dict[str, Any]]:
        output = self.run(self.joinwise, *arguments, "--format", "json").stdout
        return [json.loads(line) for line in output.splitlines()]

    def nusmv_answers(self, smv: Path) -> dict[str, bool]:
        script = smv.with_suffix(".commands")
        script.write_text("set on_failure_script_quits\ngo\ncheck_ctlspec\nshow_property\nquit\n")
        result = self.run(self.nusmv, "-dcx", "-source", script, smv)
        answers = {name: value == "True" for value, name in PROPERTY.findall(result.stdout)}
        if len(answers) != smv.read_text().count("\nCTLSPEC "):
            sys.exit(f"NuSMV did not answer every specification:\n{result.stderr}")
        return answers


def formula(rng: random.Random, names: Sequence[str], depth: int) -> str:
    if depth == 0:
        name = rng.choice(names)
        return rng.choice(["initial", "final", "deadlock", f"enabled({name})", f"done({name})"])
    one, other = (formula(rng, names, rng.choice([0, depth - 1])) for _ in range(2))
    paths = rng.choice("EA")
    return rng.choice(
        [
            f"{paths}{rng.choice('XFFGG')} {one}",
            f"{paths}{rng.choice('FG')} !{one}",
            f"{paths}G ({one} {rng.choice(['&', '|', '->', '<->'])} {other})",
            f"{paths}[!{one} U {other}]",
        ]
    )


def formulas_for(tools: Tools, model: Path) -> list[str]:
    """Takes its names from a run to the end, as the report gives it."""
    reports = tools.reports("query", model, "EF (final | deadlock)")
    if len(reports) != 1 or not reports[0].get("trace"):
        raise SkippedError("not one valid model with a run that ends")
    rng = random.Random(model.name)
    ids = sorted(set(reports[0]["trace"]))
    quoted = [json.dumps(name, ensure_ascii=False) for name in rng.sample(ids, min(4, len(ids)))]
    names = [
        name
        for name in quoted
        if "holds" in tools.reports("query", model, f"enabled({name}) | done({name})")[0]
    ]
    if not names:
        raise SkippedError("no task to ask about")
    rules = rng.sample(sorted(RULES), 2)
    return [formula(rng, names, 3) for _ in range(RANDOM_FORMULAS)] + [
        f"{rule}({', '.join(rng.choices(names, k=RULES[rule]))})" for rule in rules
    ]


def compare(tools: Tools, model: Path, scratch: Path) -> list[tuple[str, bool, bool]]:
    """Each question, with the answer of joinwise and that of NuSMV."""
    listing, smv = scratch / "formulas.ctl", scratch / "model.smv"
    listing.write_text("\n".join(formulas_for(tools, model)))
    if tools.run(tools.joinwise, "convert", model, "-o", smv, "--file", listing).returncode:
        raise SkippedError("no bound on the places")
    ours = tools.reports("query", model, "--file", listing)
    if any(answer["holds"] is None for answer in ours):
        raise SkippedError("joinwise reached a limit")
    theirs = tools.nusmv_answers(smv)
    rows = [
        (answer["formula"], answer["holds"], theirs.pop(f"f{number}_is_formula"))
        for number, answer in enumerate(ours, start=1)
    ]
    report = tools.reports("check", model)[0]
    starts_elsewhere = any(finding["kind"] == "ignored_marking" for finding in report["findings"])
    if report["verdict"] in {"sound", "unsound"} and not starts_elsewhere:
        is_sound = all(holds != ("_never_fires_" in name) for name, holds in theirs.items())
        rows.append(("soundness", report["verdict"] == "sound", is_sound))
    return rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--joinwise", default="target/release/joinwise")
    parser.add_argument("--each", type=int, default=30, help="models to try from each folder")
    parser.add_argument("--seconds", type=float, default=10, help="for each run of a tool")
    arguments = parser.parse_args()
    nusmv = shutil.which("NuSMV")
    if nusmv is None:
        sys.exit("NuSMV is not on the PATH, so nothing was compared")
    tools = Tools(arguments.joinwise, nusmv, arguments.seconds)

    tally: Counter[str] = Counter()
    for folder in arguments.folders:
        models = sorted(path for path in folder.rglob("*") if path.suffix.lower() in ENDINGS)
        for model in random.Random(0).sample(models, min(arguments.each, len(models))):
            try:
                with tempfile.TemporaryDirectory() as scratch:
                    rows = compare(tools, model, Path(scratch))
            except SkippedError as reason:
                tally[f"models skipped: {reason}"] += 1
                continue
            tally["models compared"] += 1
            for question, ours, theirs in rows:
                tally[f"answers that agree on {ours}" if ours == theirs else "differences"] += 1
                if ours != theirs:
                    print(f"{model}: {question}: joinwise says {ours}, NuSMV {theirs}")
    for what, count in sorted(tally.items()):
        print(f"{count:6} {what}")
    return 1 if tally["differences"] or not tally["models compared"] else 0


if __name__ == "__main__":
    sys.exit(main())
