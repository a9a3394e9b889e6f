"""Mines a log with three algorithms, and compares the nets by three notions of soundness.

Needs `pip install joinwise pm4py`. Give it an XES file, or it mines a small log of its own.
"""

import sys
from typing import Any

import joinwise
import pm4py

NOTIONS = ("classical", "relaxed", "easy")
MINERS = {
    "alpha": pm4py.discover_petri_net_alpha,
    "heuristics": pm4py.discover_petri_net_heuristics,
    "inductive": pm4py.discover_petri_net_inductive,
}


def claims() -> Any:
    """Two checks in either order; a small claim skips one of them."""
    cases = [
        "register,check policy,assess damage,decide,pay",
        "register,assess damage,check policy,decide,pay",
        "register,check policy,assess damage,decide,reject",
        "register,assess damage,check policy,decide,reject",
        "register,check policy,pay",
    ]
    return pm4py.parse_event_log_string(cases * 10)


def main() -> None:
    log = pm4py.read_xes(sys.argv[1]) if len(sys.argv) > 1 else claims()
    print(f"{'':12}" + "".join(f"{notion:11}" for notion in NOTIONS))
    faults = []
    for name, mine in MINERS.items():
        net, initial, final = mine(log)
        reports = [joinwise.check_net(net, initial, final, notion=notion) for notion in NOTIONS]
        print(f"{name:12}" + "".join(f"{report.verdict:11}" for report in reports))
        if reports[0].verdict != "sound":
            faults.append(f"{name}: {reports[0].findings[0].message}")
    print("", *faults, sep="\n")


if __name__ == "__main__":
    main()
