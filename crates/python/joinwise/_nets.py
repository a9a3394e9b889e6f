"""pm4py's nets, read and made through their attributes and classes, with no import of pm4py."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from . import _native

Arc = tuple[str, str, int, str]
"""The source, the target, the weight, and "normal", "inhibitor" or "reset"."""

_MOST_TOKENS = 2**32 - 1
_KINDS_BY_CLASS = {"InhibitorArc": "inhibitor", "ResetArc": "reset"}
_SPECIAL_ARCS = tuple(_KINDS_BY_CLASS.values())
_OWN_IDS = re.compile(r"net|arc-\d+")


@dataclass(frozen=True)
class _Structure:
    """A net by ids alone."""

    places: dict[str, int]
    transitions: dict[str, str | None]
    arcs: list[Arc]
    final: dict[str, int]


class Net:
    """A caller's net as it was at the call, and which of its objects each id stands for."""

    def __init__(self, net: Any, initial: Any, final: Any) -> None:
        if not all(hasattr(net, name) for name in ("places", "transitions", "arcs")):
            raise TypeError(f"expected a pm4py net, not {type(net).__name__}")
        try:
            self._read(net, initial, final)
        except AttributeError as error:
            raise TypeError(f"expected a pm4py net, but {error}") from None

    def _read(self, net: Any, initial: Any, final: Any) -> None:
        places, transitions = _in_order(net.places), _in_order(net.transitions)
        nodes = _by_id(places + transitions)
        keys = list(nodes)
        ids = dict(zip(map(id, nodes.values()), keys, strict=True))
        place_ids = dict(zip(map(id, places), keys, strict=False))
        self._arc_classes: dict[str, type[Any]] = {}
        self._objects: dict[str, Any] | None = nodes
        self._name = getattr(net, "name", None)
        self._net_class = type(net)
        self._marking_class: type[Any] = dict if initial is None else type(initial)
        self._node_data = {key: (it.name, _properties(it)) for key, it in nodes.items()}
        self._structure = _Structure(
            dict.fromkeys(place_ids.values(), 0) | _marking(initial, place_ids, "initial"),
            {ids[id(it)]: it.label for it in transitions},
            sorted([self._arc(arc, ids) for arc in net.arcs]),
            _marking(final, place_ids, "final"),
        )

    def _arc(self, arc: Any, ids: dict[int, str]) -> Arc:
        kind = _properties(arc).get("arctype")
        if kind not in _SPECIAL_ARCS:
            kind = _kind_of(type(arc))
        self._arc_classes[kind] = type(arc)
        source = ids.get(id(arc.source)) or _stranger(arc.source)
        target = ids.get(id(arc.target)) or _stranger(arc.target)
        return source, target, _count(arc.weight, "an arc's weight"), kind

    def as_input(self) -> _native.Input:
        net = self._structure
        labels = [(key, it if it is None else _text(it)) for key, it in net.transitions.items()]
        name = _text(self._name or "net")
        return _native.Input.net(
            name, [*net.places.items()], labels, net.arcs, [*net.final.items()]
        )

    def objects(self, ids: Iterable[str | None]) -> list[Any]:
        if self._objects is None:
            self._objects = self._build(self._structure)[1]
        return [self._objects[key] for key in ids if key in self._objects]

    def rebuilt_from(self, pnml: bytes) -> tuple[Any, Any, Any]:
        """The net of a repair, whose PNML is ours with a few edits."""
        structure = _parse(pnml)
        labels = self._structure.transitions
        kept = {key: labels.get(key, it) for key, it in structure.transitions.items()}
        net, nodes = self._build(replace(structure, transitions=kept))
        initial, final = (
            self._marking_class({nodes[key]: count for key, count in tokens.items() if count})
            for tokens in (structure.places, structure.final)
        )
        return net, initial, final

    def _build(self, structure: _Structure) -> tuple[Any, dict[str, Any]]:
        net = self._net_class(self._name)
        nodes = {key: net.Place(key) for key in structure.places}
        net.places.update(nodes.values())
        for key, label in structure.transitions.items():
            nodes[key] = net.Transition(key, label)
            net.transitions.add(nodes[key])
        for key in nodes.keys() & self._node_data.keys():
            nodes[key].name, properties = self._node_data[key]
            nodes[key].properties.update(properties)
        for source, target, weight, kind in structure.arcs:
            arc = self._arc_classes.get(kind, net.Arc)(nodes[source], nodes[target], weight)
            if kind in _SPECIAL_ARCS:
                arc.properties["arctype"] = kind
            for arcs in (net.arcs, arc.source.out_arcs, arc.target.in_arcs):
                arcs.add(arc)
        return net, nodes

    def __getstate__(self) -> dict[str, Any]:
        # pickle follows a net's arcs by recursion, and fails on a long one.
        return vars(self) | {"_objects": None}


def _text(value: object) -> str:
    return str(value).encode(errors="replace").decode()


def _properties(item: Any) -> dict[Any, Any]:
    return getattr(item, "properties", None) or {}


def _in_order(nodes: Collection[Any]) -> list[Any]:
    """pm4py keeps sets, whose order changes from run to run. A report must not."""
    by_name = {str(node.name): node for node in nodes}
    if len(by_name) == len(nodes):
        return [by_name[name] for name in sorted(by_name)]
    return sorted(nodes, key=_surroundings)


def _surroundings(node: Any) -> tuple[str, str, list[str], list[str]]:
    sources = sorted(str(arc.source.name) for arc in getattr(node, "in_arcs", ()))
    targets = sorted(str(arc.target.name) for arc in getattr(node, "out_arcs", ()))
    return str(node.name), str(getattr(node, "label", "")), sources, targets


def _by_id(nodes: list[Any]) -> dict[str, Any]:
    """A node's id is its name on one line, with "#2" or so after it if that is taken."""
    by_id: dict[str, Any] = {}
    uses: dict[str, int] = {}
    for node in nodes:
        name = str(node.name)
        if not name.isprintable():
            name = "".join(sign if sign.isprintable() else " " for sign in name)
        key = name = " ".join(name.split())
        while not key or key in by_id or _OWN_IDS.fullmatch(key):
            uses[name] = uses.get(name, 1) + 1
            key = f"{name}#{uses[name]}"
        by_id[key] = node
    return by_id


def _count(value: Any, what: str) -> int:
    if type(value) is not int and not issubclass(type(value), Real):
        raise TypeError(f"{what} must be a whole number, not {value!r}")
    if value < 0 or value % 1 != 0:
        raise ValueError(f"{what} must be a whole number that is not negative, not {value!r}")
    # Far less than this is past the limit on tokens, which the report then names.
    return min(int(value), _MOST_TOKENS)


def _kind_of(arc_class: type) -> str:
    for ancestor in arc_class.__mro__:
        if ancestor.__name__ in _KINDS_BY_CLASS:
            return _KINDS_BY_CLASS[ancestor.__name__]
    return "normal"


def _stranger(node: Any) -> str:
    return f"{_text(node.name)} (not in the net)"


def _marking(marking: Any, place_ids: dict[int, str], which: str) -> dict[str, int]:
    if marking is None:
        return {}
    if not isinstance(marking, Mapping):
        raise TypeError(f"the {which} marking must map places to counts, not be {marking!r}")
    tokens = {}
    for place, count in marking.items():
        if id(place) not in place_ids:
            raise ValueError(f"the {which} marking has {place!r}, which is no place of this net")
        tokens[place_ids[id(place)]] = _count(count, "a count of tokens")
    return {key: count for key, count in sorted(tokens.items()) if count}


def _parse(pnml: bytes) -> _Structure:
    from xml.etree import ElementTree  # Few programs need it, and the command starts faster.

    net = ElementTree.fromstring(pnml)[0]

    def label(transition: ElementTree.Element) -> str | None:
        is_silent = transition.find("toolspecific[@activity='$invisible$']") is not None
        return None if is_silent else transition.findtext("name/text")

    def arc(it: ElementTree.Element) -> Arc:
        weight = int(it.findtext("inscription/text", "1"))
        kind = it.findtext("arctype/text", "normal")
        return it.attrib["source"], it.attrib["target"], weight, kind

    places, marked = net.findall("place"), net.findall("finalmarkings/marking/place")
    return _Structure(
        {it.attrib["id"]: int(it.findtext("initialMarking/text", "0")) for it in places},
        {it.attrib["id"]: label(it) for it in net.findall("transition")},
        [arc(it) for it in net.findall("arc")],
        {it.attrib["idref"]: int(it.findtext("text", "0")) for it in marked},
    )
