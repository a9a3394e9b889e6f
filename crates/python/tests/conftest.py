from itertools import pairwise
from pathlib import Path

import pytest
from pm4py.objects.petri_net.obj import Marking, ResetInhibitorNet
from pm4py.objects.petri_net.utils.petri_utils import add_arc_from_to

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def in_the_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


def build(paths, start="i", end="o"):
    """`i>A>o` is a path; capitals are transitions. Gives (net, initial, final) and the nodes."""
    net, nodes = ResetInhibitorNet("test"), {}
    for path in paths.split():
        stops = path.split(">")
        for name in stops:
            if name not in nodes:
                is_place = not name[0].isupper()
                nodes[name] = net.Place(name) if is_place else net.Transition(name, name)
                (net.places if is_place else net.transitions).add(nodes[name])
        for source, target in pairwise(stops):
            add_arc_from_to(nodes[source], nodes[target], net)
    return (net, Marking({nodes[start]: 1}), Marking({nodes[end]: 1})), nodes


@pytest.fixture
def make():
    return build


@pytest.fixture
def stuck():
    """A choice that runs into a parallel join."""
    return build("i>A>p>C>o i>B>q>C")


@pytest.fixture
def endless():
    """A workflow net that counts to 2 to the 60, which no plain search gets through."""
    zeros, ones = ([f"{digit}{bit}" for bit in range(60)] for digit in ("zero", "one"))
    lines = ["place i init 1;", *(f"place {name};" for name in ["o", *zeros, *ones])]
    steps = [(["i"], zeros), (ones, ["o"])]
    steps += [([zeros[bit], *ones[:bit]], [ones[bit], *zeros[:bit]]) for bit in range(60)]
    for number, (taken, given) in enumerate(steps):
        lines.append(f"trans t{number} in {' '.join(taken)} out {' '.join(given)};")
    return "\n".join(lines).encode()
