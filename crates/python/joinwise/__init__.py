"""Decides whether every case of a workflow can finish cleanly, and tells where and why not.

A bad model is no error, but a report whose verdict is "invalid". A bad argument raises
`TypeError` or `ValueError`. Every call releases the GIL, and Ctrl-C ends it.
"""

from ._commands import (
    ModelError,
    Options,
    check,
    check_net,
    convert,
    explain,
    explain_net,
    explore,
    query,
)
from ._findings import Answer, Assumption, Element, Finding, Repair
from ._native import VERSION
from ._report import Report, Reports

__version__ = VERSION
__all__ = [
    "Answer",
    "Assumption",
    "Element",
    "Finding",
    "ModelError",
    "Options",
    "Repair",
    "Report",
    "Reports",
    "check",
    "check_net",
    "convert",
    "explain",
    "explain_net",
    "explore",
    "query",
]
