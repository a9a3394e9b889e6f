"""The parts of a report. Their fields are those of the JSON report."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from ._nets import Net

Part = TypeVar("Part")


@dataclass(frozen=True)
class Element:
    """A part of the input. Text that is no element has no id and no label."""

    id: str | None
    label: str | None
    line: int | None
    column: int | None
    file: str | None = None
    """Where that is another than the report's."""


@dataclass(frozen=True, repr=False)
class Finding:
    """One thing that was found in a model."""

    kind: str
    severity: str
    message: str
    elements: list[Element]
    details: list[str] = field(default_factory=list)
    help: str | None = None
    trace: list[str] | None = None
    marking: dict[str, int] | None = None
    cycle: list[str] | None = None
    values: dict[str, Any] | None = None
    level: str | None = None
    fingerprint: str | None = field(default=None, compare=False)
    _net: Net | None = field(default=None, compare=False)

    @property
    def objects(self) -> list[Any]:
        """For a pm4py net, the caller's own places and transitions among `elements`."""
        return self._net.objects(it.id for it in self.elements) if self._net else []

    @property
    def steps(self) -> list[Any]:
        """For a pm4py net, the caller's own transitions along `trace`."""
        return self._net.objects(self.trace or []) if self._net else []

    def __repr__(self) -> str:
        return f"<Finding {self.severity}[{self.kind}]: {self.message}>"


@dataclass(frozen=True)
class Assumption:
    """Something that the translation approximates or leaves out."""

    message: str
    elements: list[Element]


@dataclass(frozen=True)
class Answer:
    """The answer to one formula. `holds` is None if a limit was reached."""

    formula: str
    holds: bool | None
    name: str | None = None
    trace: list[str] | None = None
    cycle: list[str] | None = None


@dataclass(frozen=True, repr=False)
class Repair:
    """Edits that make a model sound. They were made, and the result was checked."""

    description: str
    edits: list[dict[str, Any]]
    _file: bytes
    _net: Net | None = field(default=None, compare=False)

    def apply(self) -> Any:
        """The repaired file as bytes or, for a pm4py net, a new `(net, initial, final)`."""
        return self._net.rebuilt_from(self._file) if self._net else self._file

    def __repr__(self) -> str:
        return f"<Repair: {self.description}>"


def part(kind: type[Part], data: dict[str, Any], **private: Any) -> Part:
    """Passes over the fields of the JSON that `kind` does not have."""
    names = {it.name for it in fields(kind)}  # type: ignore[arg-type]
    known = {name: value for name, value in data.items() if name in names}
    if "elements" in known:
        known["elements"] = [part(Element, it) for it in known["elements"]]
    return kind(**known, **private)
