"""Reports, and how a notebook shows them."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any, SupportsIndex, overload

from . import _native
from ._findings import Answer, Assumption, Finding, Repair, part
from ._nets import Net


@dataclass(frozen=True)
class _Texts:
    """Stands in for a native report that has been pickled."""

    answers: dict[str, Any]

    def __getattr__(self, method: str) -> Any:
        if method not in _METHODS:
            raise AttributeError(method)
        return lambda: self.answers[method]


_METHODS = ("heading", "json", "text", "svg", "html", "repaired")


class Report:
    """The verdict and the findings on one model. `str` gives the text report."""

    file: str
    model: str | None
    verdict: str
    """One of "sound", "unsound", "invalid" and "unknown"."""

    def __init__(self, native: _native.Report | _Texts, net: Net | None = None) -> None:
        self._native, self._net = native, net
        self.file, self.model, self.verdict = native.heading()

    @cached_property
    def findings(self) -> list[Finding]:
        """Errors first, and the root cause first among them."""
        return [part(Finding, it, _net=self._net) for it in self._data.get("findings", [])]

    @cached_property
    def assumptions(self) -> list[Assumption]:
        return [part(Assumption, it) for it in self._data.get("assumptions", [])]

    @cached_property
    def repairs(self) -> list[Repair]:
        """From `explain`, the best first."""
        pairs = zip(self._data.get("repairs", []), self._native.repaired(), strict=True)
        return [part(Repair, it, _file=file, _net=self._net) for it, file in pairs]

    @cached_property
    def answers(self) -> list[Answer]:
        """From `query`, one for each formula."""
        return [part(Answer, it) for it in self._data.get("answers", [])]

    @property
    def notion(self) -> str | None:
        return self._data.get("notion")

    @property
    def method(self) -> str | None:
        return self._data.get("method")

    @property
    def properties(self) -> dict[str, bool | None]:
        return dict(self._data.get("properties", {}))

    @property
    def states(self) -> int | None:
        """The markings that were stored; from `explore`, all that are reachable."""
        return self._data.get("states")

    def to_dict(self) -> dict[str, Any]:
        """The JSON report. A query has an object for each formula, which are under "answers"."""
        objects: list[dict[str, Any]] = [json.loads(it) for it in self.to_json().split("\n") if it]
        if objects and "formula" not in objects[0]:
            return objects[0]
        return {"file": self.file, "model": self.model, "verdict": self.verdict, "answers": objects}

    def to_json(self) -> str:
        """As `--format json` prints it."""
        return self._native.json()

    def to_svg(self) -> str | None:
        """The model with its first fault; None if it could not be read."""
        return self._native.svg()

    def to_html(self) -> str:
        """The interactive page, as one file that works offline."""
        return self._native.html()

    @cached_property
    def _data(self) -> dict[str, Any]:
        return self.to_dict()

    def _repr_html_(self) -> str:
        return _native.Report.framed(self.to_html())

    def _repr_svg_(self) -> str | None:
        return self.to_svg()

    def __str__(self) -> str:
        return self._native.text()

    def __repr__(self) -> str:
        kinds = ", ".join(dict.fromkeys(it.kind for it in self.findings))
        return f"<Report {self.file!r}: {self.verdict}{kinds and f' ({kinds})'}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Report) and self.to_json() == other.to_json()

    def __hash__(self) -> int:
        return hash((self.file, self.model, self.verdict))

    def __reduce__(self) -> tuple[type[Report], tuple[_Texts, Net | None]]:
        texts = _Texts({method: getattr(self._native, method)() for method in _METHODS})
        return Report, (texts, self._net)


class Reports(list[Report]):
    """A list of reports, which a notebook shows as a table."""

    @overload
    def __getitem__(self, index: SupportsIndex, /) -> Report: ...
    @overload
    def __getitem__(self, index: slice, /) -> Reports: ...
    def __getitem__(self, index: SupportsIndex | slice, /) -> Report | Reports:
        if isinstance(index, slice):
            return Reports(super().__getitem__(index))
        return super().__getitem__(index)

    def _repr_html_(self) -> str:
        rows = [_row("th", "", "file", "model", "verdict", "first finding")]
        for index, report in enumerate(self):
            first = "".join(f"{it.kind}: {it.message}" for it in report.findings[:1])
            rows.append(_row("td", str(index), report.file, report.model, report.verdict, first))
        # The classes keep MathJax from reading a label with dollar signs as a formula.
        return f'<table class="tex2jax_ignore mathjax_ignore">{"".join(rows)}</table>'


def _row(tag: str, *texts: str | None) -> str:
    cells = (f'<{tag} style="text-align: left">{escape(it or "")}</{tag}>' for it in texts)
    return f"<tr>{''.join(cells)}</tr>"
