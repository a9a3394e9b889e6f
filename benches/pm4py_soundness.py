#!/usr/bin/env python3
"""Times `joinwise.check_net` beside `pm4py.check_soundness` on a folder of nets, in one process.

Both get the same objects. pm4py is cut off, and such a net counts with the time that it was given.
A call of under a tenth of a second is repeated, and its best time counts.
"""

import argparse
import signal
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import joinwise
import pm4py

REPEATS = 5


class CutOff(BaseException):
    """No `except Exception` in pm4py may catch it."""


def cut_off(*_: object) -> None:
    raise CutOff


def by_pm4py(net: Any, seconds: float) -> str:
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        answer = pm4py.check_soundness(*net)
        return "sound" if (answer[0] if isinstance(answer, tuple) else answer) else "unsound"
    except CutOff:
        return "cut off"
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def by_joinwise(net: Any) -> str:
    return joinwise.check_net(*net).verdict


def timed(decide: Callable[[], str]) -> tuple[str, float]:
    times: list[float] = []
    while len(times) < REPEATS and sum(times) < 0.1:
        start = time.perf_counter()
        verdict = decide()
        times.append(time.perf_counter() - start)
    return verdict, min(times)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="such as the corpus's `mined`")
    parser.add_argument("--seconds", type=float, default=10, help="pm4py's time for each net")
    options = parser.parse_args()
    signal.signal(signal.SIGALRM, cut_off)
    warnings.simplefilter("ignore")
    rows = []
    print("net\tjoinwise\tms\tpm4py\tms")
    for path in sorted(options.folder.glob("*.pnml")):
        net = pm4py.read_pnml(str(path))
        ours, our_time = timed(partial(by_joinwise, net))
        theirs, their_time = timed(partial(by_pm4py, net, options.seconds))
        print(f"{path.stem}\t{ours}\t{our_time * 1e3:.2f}\t{theirs}\t{their_time * 1e3:.2f}")
        rows.append((path.stem, our_time, their_time, theirs not in (ours, "cut off")))
    our_total, their_total = sum(row[1] for row in rows), sum(row[2] for row in rows)
    print(
        f"\njoinwise {our_total:.2f} s, pm4py {their_total:.1f} s: {their_total / our_total:.0f}x"
    )
    print("slower on:", *(name for name, ours, theirs, _ in rows if ours >= theirs))
    print("verdicts differ on:", *(name for name, *_, differs in rows if differs))
    return 0


if __name__ == "__main__":
    sys.exit(main())
