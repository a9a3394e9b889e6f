#!/usr/bin/env python3
"""Holds joinwise's reading of conditions against feelin, Tomcat's EL and Python.

A random expression is joined with tests that fix its variables, so its flow is a `dead_branch`
exactly when joinwise finds it not true for those values. The evaluator must agree. And for the
`values` of each `condition_gap` of random splits, it must find no condition true.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from random_splits import (
    FEEL,
    JUEL,
    PYTHON,
    Dialect,
    Values,
    findings,
    process,
    random_values,
    split,
)

Case = tuple[str, Values]
# Whether each case is true; None where the evaluator raises an error.
Evaluator = Callable[[Sequence[Case]], list[bool | None]]

FEELIN = """
import { evaluate } from "feelin";
import { readFileSync } from "node:fs";
for (const [text, values] of JSON.parse(readFileSync(0, "utf8")))
  console.log(evaluate(text, values).value === true);
"""
# Each line is an expression and its variables, as `name=literal`, between tabs.
TOMCAT = """
public class Evaluate {
  public static void main(String[] arguments) {
    new java.io.BufferedReader(new java.io.InputStreamReader(System.in)).lines().forEach(line -> {
      var processor = new jakarta.el.ELProcessor();
      var fields = line.split("\\t");
      for (int at = 1; at < fields.length; at++) {
        var setting = fields[at].split("=", 2);
        var value = processor.getELManager().getExpressionFactory()
            .createValueExpression((Object) processor.eval(setting[1]), Object.class);
        processor.getELManager().setVariable(setting[0], value);
      }
      try {
        System.out.println(Boolean.TRUE.equals(processor.eval(fields[0])));
      } catch (jakarta.el.PropertyNotFoundException methodOfNull) {
        System.out.println("error");
      }
    });
  }
}
"""


def answers(command: Sequence[str], given: str, folder: Path) -> list[bool | None]:
    output = subprocess.check_output(command, input=given, text=True, cwd=folder)
    return [{"true": True, "false": False}.get(word) for word in output.split()]


def tomcat(cases: Sequence[Case], classpath: str) -> list[bool | None]:
    lines = (
        "\t".join([text, *(f"{name}={JUEL.literal(value)}" for name, value in values.items())])
        for text, values in cases
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Evaluate.java").write_text(TOMCAT)
        return answers(["java", "-cp", classpath, "Evaluate.java"], "\n".join(lines), Path(folder))


def python(case: Case) -> bool | None:
    try:
        return bool(eval(case[0], dict(case[1])))
    except TypeError:  # None in an order
        return None


def claims(joinwise: str, dialect: Dialect, count: int) -> list[tuple[Case, bool]]:
    """Cases, each with whether joinwise takes it to be true."""
    rng = random.Random(0)
    cases = [(dialect.expression(rng), random_values(rng)) for _ in range(count)]
    splits = [[dialect.expression(rng, 2) for _ in range(3)] for _ in range(count // 4)]
    contents = ""
    for number, (text, values) in enumerate(cases):
        pins = (f"{name} {dialect.equals} {dialect.literal(it)}" for name, it in values.items())
        pinned = dialect.frame.format(" and ".join([f"({text})", *pins]))
        contents += split(f"case{number}", "exclusiveGateway", [pinned, None])
    for number, texts in enumerate(splits):
        framed = [dialect.frame.format(text) for text in texts]
        contents += split(f"split{number}", "exclusiveGateway", framed)
    found = findings(joinwise, process(contents, "case0"))
    claimed = [(it, ("dead_branch", f"case{at}_0") not in found) for at, it in enumerate(cases)]
    for number, texts in enumerate(splits):
        if gap := found.get(("condition_gap", f"split{number}")):
            claimed += [((text, gap["values"]), False) for text in texts]
    return claimed


def agrees(name: str, evaluator: Evaluator, claimed: list[tuple[Case, bool]], count: int) -> bool:
    truths = evaluator([case for case, _ in claimed])
    pairs = zip(claimed, truths, strict=True)
    differing = [(case, claim) for (case, claim), truth in pairs if truth not in (None, claim)]
    for case, claim in differing[:10]:
        print(f"  {case}: joinwise says {claim}")
    print(
        f"{name}: {count} expressions and {len(claimed) - count} conditions at gaps;"
        f" {truths.count(True)} true, {truths.count(None)} raise, {len(differing)} differ"
    )
    return not differing and len(claimed) > count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("joinwise", help="the command to test")
    parser.add_argument("--feelin", type=Path, required=True, help="where npm installed feelin")
    parser.add_argument("--tomcat", required=True, help="the class path of Tomcat's EL")
    parser.add_argument("--count", type=int, default=2000, help="expressions for each language")
    options = parser.parse_args()
    node = ["node", "--input-type=module", "--eval", FEELIN]
    peers: list[tuple[str, Dialect, Evaluator]] = [
        ("feelin", FEEL, lambda cases: answers(node, json.dumps(cases), options.feelin)),
        ("Tomcat EL", JUEL, lambda cases: tomcat(cases, options.tomcat)),
        ("Python", PYTHON, lambda cases: [python(case) for case in cases]),
    ]
    results = [
        agrees(name, evaluator, claims(options.joinwise, dialect, options.count), options.count)
        for name, dialect, evaluator in peers
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
