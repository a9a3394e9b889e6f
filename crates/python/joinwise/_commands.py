"""A function for each command."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypedDict

from . import _native
from ._nets import Net
from ._report import Report, Reports

if TYPE_CHECKING:
    from typing_extensions import Unpack

Path = str | os.PathLike[str]
Source = Path | Iterable[Path] | bytes | bytearray | memoryview


class Options(TypedDict, total=False):
    """The command line's flags, as keywords. `None` is as if the keyword were not given."""

    from_: str | None
    notion: str | None
    cases: int | None
    strict: bool | None
    per_process: bool | None
    executable: bool | None
    closed: bool | None
    threads: int | None
    timeout: float | None
    memory: int | str | None
    no_reduce: bool | None
    bounded: int | None
    fair: bool | None
    liveness: bool | None


class ModelError(ValueError):
    """`convert` could not read the model, or reached a limit."""

    @property
    def report(self) -> Report:
        report: Report = self.args[0]
        return report


def check(source: Source, *, name: str | None = None, **options: Unpack[Options]) -> Reports:
    """The soundness of each model in a file, a folder, several of those, or bytes called `name`."""
    return _reports(_native.run("check", _input(source, name), options))


def explain(source: Source, *, name: str | None = None, **options: Unpack[Options]) -> Reports:
    """As `check`, with every fault, its cause and verified repairs."""
    return _reports(_native.run("explain", _input(source, name), options))


def explore(source: Source, *, name: str | None = None, **options: Unpack[Options]) -> Reports:
    """Counts the whole state space of each model, from its stored marking."""
    return _reports(_native.run("explore", _input(source, name), options))


def query(
    source: Source,
    *formulas: str | Iterable[str],
    file: Path | None = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> Reports:
    """Answers CTL formulas and business rules, and those in `file`. Sound means that all hold."""
    typed = [it for some in formulas for it in ([some] if isinstance(some, str) else some)]
    if not typed and file is None:
        raise ValueError("give a formula, or a file of formulas")
    return _reports(_native.run("query", _input(source, name), options, typed, _read(file)))


def convert(
    source: Source,
    to: str,
    *,
    net: bool = False,
    iso: bool = False,
    short_circuit: bool = False,
    model: str | None = None,
    file: Path | None = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> str:
    """One model in another format, such as "pnml" or "svg". Warns of what that cannot say."""
    target = {"to": to, "net": net, "iso": iso, "short_circuit": short_circuit, "model": model}
    result = _native.convert(_input(source, name), {**target, "file": _read(file)}, options)
    if isinstance(result, _native.Report):
        raise ModelError(Report(result))
    text, notes = result
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return text


def check_net(
    net: Any,
    initial: Mapping[Any, int] | None = None,
    final: Mapping[Any, int] | None = None,
    **options: Unpack[Options],
) -> Report:
    """The soundness of a pm4py net. Without markings it must be a workflow net."""
    return _report_on("check", Net(net, initial, final), options)


def explain_net(
    net: Any,
    initial: Mapping[Any, int] | None = None,
    final: Mapping[Any, int] | None = None,
    **options: Unpack[Options],
) -> Report:
    """As `check_net`, with every fault, its cause and verified repairs."""
    return _report_on("explain", Net(net, initial, final), options)


def _report_on(command: str, net: Net, options: Options) -> Report:
    return Report(_native.run(command, net.as_input(), options)[0], net)


def _reports(natives: Iterable[_native.Report]) -> Reports:
    return Reports(map(Report, natives))


def _input(source: Source, name: str | None) -> _native.Input:
    if isinstance(source, bytes | bytearray | memoryview):
        return _native.Input.content("-" if name is None else name, bytes(source))
    if name is not None:
        raise ValueError("`name` goes with bytes, and a str is a path; try text.encode()")
    if isinstance(source, str | os.PathLike):
        source = [source]
    elif hasattr(source, "read") or not isinstance(source, Iterable):
        raise TypeError(f"expected a path, several paths or bytes, not {type(source).__name__}")
    return _native.Input.paths([os.fsdecode(path) for path in source])


def _read(path: Path | None) -> tuple[str, bytes] | None:
    if path is None:
        return None
    with open(os.fspath(path), "rb") as file:
        return os.fsdecode(path), file.read()
