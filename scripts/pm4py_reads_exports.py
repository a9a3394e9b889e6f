"""Shows that pm4py reads joinwise's PNML with the same places, transitions, arcs and markings.

Usage: pm4py_reads_exports.py JOINWISE MODEL...

Each model is converted to PNML and loaded by pm4py. What pm4py then holds is compared with

- the net in joinwise's LoLA export, where the model has one, which shares no writer with PNML;
- the numbers of states and edges that `joinwise explore` finds in the exported net, against a
  search by pm4py's own firing rule, which also covers inhibitor and reset arcs;
- the final marking that the PNML declares, which pm4py must be able to reach in a sound net of the
  classical notion.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

MOST_STATES = 2_000

# pm4py ships no type information.
pm4py: Any = import_module("pm4py")
semantics: Any = import_module("pm4py.objects.petri_net.inhibitor_reset.semantics")

Tokens = dict[int, int]


@dataclass(frozen=True)
class PlainNet:
    """Nodes go by their rank in the file, since each format has its own rules for names."""

    places: int
    arcs: list[tuple[Tokens, Tokens]]
    marking: Tokens


class MismatchError(Exception):
    """pm4py and joinwise disagree."""


def require_equal(what: str, theirs: object, ours: object) -> None:
    if theirs != ours:
        message = f"{what}: pm4py has {theirs}, joinwise has {ours}"
        raise MismatchError(message)


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def parse_lola(text: str) -> PlainNet:
    declared, marking, *lists = text.split(";")[:-1]
    rank = {name.strip(): at for at, name in enumerate(declared.removeprefix("PLACE").split(","))}

    def tokens(part: str) -> Tokens:
        return {rank[name]: int(count) for name, count in re.findall(r"(\S+): (\d+)", part)}

    arcs = [(tokens(taken), tokens(given)) for taken, given in zip(lists[::2], lists[1::2])]
    return PlainNet(len(rank), arcs, tokens(marking))


def plain_net(net: Any, marking: Any, places: list[str], transitions: list[str]) -> PlainNet:
    rank = {name: at for at, name in enumerate(places)}
    by_name = {transition.name: transition for transition in net.transitions}

    def tokens(pairs: Iterable[tuple[Any, int]]) -> Tokens:
        return {rank[place.name]: count for place, count in pairs}

    arcs = [
        (
            tokens((arc.source, arc.weight) for arc in by_name[name].in_arcs),
            tokens((arc.target, arc.weight) for arc in by_name[name].out_arcs),
        )
        for name in transitions
    ]
    return PlainNet(len(net.places), arcs, tokens(marking.items()))


def search(net: Any, start: Any) -> tuple[set[frozenset[Any]], int] | None:
    """The reachable markings and the number of edges, or None if there are too many."""
    rule = semantics.InhibitorResetSemantics()
    seen, pending, edges = {frozenset(start.items())}, [start], 0
    while pending:
        if len(seen) > MOST_STATES:
            return None
        marking = pending.pop()
        for transition in rule.enabled_transitions(net, marking):
            edges += 1
            fired = rule.execute(transition, net, marking)
            # pm4py may reset a place before it takes from it, which leaves a count below zero.
            successor = pm4py.Marking({place: n for place, n in fired.items() if n > 0})
            if (key := frozenset(successor.items())) not in seen:
                seen.add(key)
                pending.append(successor)
    return seen, edges


def compare(joinwise: str, model: Path, folder: Path) -> list[str]:
    """Returns which comparisons applied."""
    pnml, lola = folder / "net.pnml", folder / "net.lola"
    run(joinwise, "convert", model, "-o", pnml).check_returncode()
    net, start, end = pm4py.read_pnml(str(pnml), auto_guess_final_marking=True)
    root = ElementTree.parse(pnml)
    places, transitions, arcs = (
        [node.attrib["id"] for node in root.findall(f".//{{*}}page/{{*}}{kind}")]
        for kind in ("place", "transition", "arc")
    )
    require_equal("places", Counter(place.name for place in net.places), Counter(places))
    require_equal("transitions", Counter(t.name for t in net.transitions), Counter(transitions))
    require_equal("arcs", len(net.arcs), len(arcs))
    applied = ["nodes"]

    if run(joinwise, "convert", model, "-o", lola).returncode == 0:
        ours = parse_lola(lola.read_text(encoding="utf-8"))
        require_equal("the net", plain_net(net, start, places, transitions), ours)
        applied.append("arcs")

    declared = root.findall(".//{*}finalmarkings/{*}marking")
    if len(declared) == 1:
        tokens = {
            place.attrib["idref"]: int(place.findtext("{*}text", "")) for place in declared[0]
        }
        require_equal("the final marking", {p.name: count for p, count in end.items()}, tokens)
        applied.append("final marking")

    if (space := search(net, start)) is not None:
        states, edges = space
        census = json.loads(run(joinwise, "explore", pnml, "--format", "json").stdout)
        require_equal("states and edges", (len(states), edges), (census["states"], census["edges"]))
        applied.append("state space")
        report = json.loads(run(joinwise, "check", pnml, "--format", "json").stdout)
        if (report["verdict"], report["notion"], len(declared)) == ("sound", "classical", 1):
            require_equal("the end is reachable", frozenset(end.items()) in states, ours=True)
    return applied


def main() -> int:
    match sys.argv[1:]:
        case [joinwise, *models] if models:
            pass
        case _:
            print(__doc__, file=sys.stderr)
            return 2
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for model in models:
            try:
                print(f"{model}: same {', '.join(compare(joinwise, Path(model), Path(folder)))}")
            except (MismatchError, subprocess.CalledProcessError) as error:
                print(f"{model}: FAILED: {error}")
                failures += 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
