"""The `joinwise` command."""

import signal
import sys

from . import _native


def main() -> int:
    # The command deals with Ctrl-C itself, and Python's handler would only put it off.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command_line(["joinwise", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
