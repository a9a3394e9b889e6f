"""Seeded random conditions, and what joinwise says of splits that carry them."""

import json
import random
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from xml.sax.saxutils import escape

Value = bool | float | str | None
Values = dict[str, Value]

NUMBERS = [-1, 0, 1, 1.5, 2, 3]
STRINGS = ["", "a", "b"]


@dataclass(frozen=True)
class Dialect:
    """How a language writes conditions. In a test, N stands for a number and S for a string."""

    frame: str
    equals: str
    literals: dict[Value, str]
    conjunctions: Sequence[str]
    negations: Sequence[str]
    tests: Sequence[str]

    def literal(self, value: Value) -> str:
        is_word = value is None or isinstance(value, bool)
        return self.literals[value] if is_word else json.dumps(value)

    def expression(self, rng: random.Random, depth: int = 3) -> str:
        kind = rng.randrange(6) if depth else 0
        if kind < 2:
            pools: dict[str, Sequence[Value]] = {"N": NUMBERS, "S": STRINGS}
            test = rng.choice(self.tests).replace("NULL", "\0")
            parts = (self.literal(rng.choice(pools[c])) if c in pools else c for c in test)
            return "".join(parts).replace("\0", self.literal(None))
        left, right = (self.expression(rng, depth - 1) for _ in range(2))
        if kind == 2:
            return rng.choice(self.negations).format(left)
        joined = f"{left} {rng.choice(self.conjunctions)} {right}"
        return f"({joined})" if kind == 3 else joined


def _tests(equals: str, own: str) -> list[str]:
    relations = [equals, "!=", "<", "<=", ">", ">="]
    sides = [("x", "N"), ("N", "y"), ("x", "y")]
    tests = [f"{left} {relation} {right}" for left, right in sides for relation in relations]
    for relation in relations[:2]:
        tests += [f"s {relation} S", f"s {relation} NULL", f"x {relation} NULL"]
    return tests + own.split("; ") * 2


WORDS: dict[Value, str] = {None: "null", True: "true", False: "false"}
JUEL = Dialect(
    "${{{}}}",
    "==",
    WORDS,
    ["&&", "||", "and", "or"],
    ["!({})", "not ({})"],
    _tests(
        "==",
        "b; !b; not b; b == true; b ne false; empty b; !empty s; empty x; x lt N; y ge N;"
        " x le y; x gt N; s eq S; s.equals(S); S.equals(s)",
    ),
)
FEEL = Dialect(
    "={}",
    "=",
    WORDS,
    ["and", "or"],
    ["not({})"],
    _tests(
        "=",
        "b; not(b); b = true; b != false; (x between 0 and 2); (x in [0..2]); (y in (0..2]);"
        " (x in ]1..3[); (x in (< N, N)); (s in [S, S]); (y in [N, N]); (s in (S, S))",
    ),
)
PYTHON = Dialect(
    "{}",
    "==",
    {None: "None", True: "True", False: "False"},
    ["and", "or"],
    ["not ({})", "not {}"],
    _tests(
        "==",
        "b; not b; b is True; b != False; s is not NULL; N < x <= N; s in [S, S]; x not in (N, N)",
    ),
)


def random_values(rng: random.Random) -> Values:
    """One variable in two cases is null."""
    values: Values = {name: rng.choice([*NUMBERS, 0.5, 4]) for name in "xy"}
    values |= {"s": rng.choice([*STRINGS, "c"]), "b": rng.random() < 0.5}
    if rng.random() < 0.5:
        values[rng.choice("xysb")] = None
    return values


def split(name: str, tag: str, conditions: Sequence[str | None]) -> str:
    """The node `name`, and for each condition a flow `name_0`, ... to a task `name_0_task`, ..."""
    text = f'<{tag} id="{name}"/>'
    for number, condition in enumerate(conditions):
        flow = f"{name}_{number}"
        inside = condition and f"<conditionExpression>{escape(condition)}</conditionExpression>"
        text += f'<task id="{flow}_task"/><sequenceFlow id="{flow}" sourceRef="{name}"'
        text += f' targetRef="{flow}_task">{inside or ""}</sequenceFlow>'
    return text


def process(contents: str, first: str) -> str:
    return (
        '<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">'
        f'<process id="process" isExecutable="true"><startEvent id="start"/>{contents}'
        f'<sequenceFlow id="begin" sourceRef="start" targetRef="{first}"/></process></definitions>'
    )


def findings(joinwise: str, model: str, *options: str) -> dict[tuple[str, str], Any]:
    """By kind and first element."""
    command = [joinwise, "check", "-", "--format", "json", *options]
    output = subprocess.run(command, input=model, capture_output=True, text=True, check=False)
    report = json.loads(output.stdout)
    if report["verdict"] not in ("sound", "unsound"):
        raise RuntimeError(output.stdout)
    return {(it["kind"], it["elements"][0]["id"]): it for it in report["findings"]}
