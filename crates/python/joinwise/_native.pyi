from collections.abc import Mapping, Sequence
from typing import final

__all__ = ["VERSION", "Input", "Report", "command_line", "convert", "run"]

VERSION: str

@final
class Input:
    @staticmethod
    def paths(paths: Sequence[str]) -> Input: ...
    @staticmethod
    def content(name: str, content: bytes) -> Input: ...
    @staticmethod
    def net(
        name: str,
        places: Sequence[tuple[str, int]],
        transitions: Sequence[tuple[str, str | None]],
        arcs: Sequence[tuple[str, str, int, str]],
        end: Sequence[tuple[str, int]],
    ) -> Input: ...

@final
class Report:
    def heading(self) -> tuple[str, str | None, str]: ...
    def json(self) -> str: ...
    def text(self) -> str: ...
    def svg(self) -> str | None: ...
    def html(self) -> str: ...
    def repaired(self) -> list[bytes]: ...
    @staticmethod
    def framed(page: str) -> str: ...

def run(
    command: str,
    input: Input,
    options: Mapping[str, object],
    typed: Sequence[str] = ...,
    file: tuple[str, bytes] | None = None,
) -> list[Report]: ...
def convert(
    input: Input,
    target: Mapping[str, object],
    options: Mapping[str, object],
) -> tuple[str, list[str]] | Report: ...
def command_line(arguments: Sequence[str]) -> int: ...
