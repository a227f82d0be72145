"""The `heads` command that the wheel installs: the program itself, run in this process."""

import signal
import sys
from typing import NoReturn

from heads import _native


def main() -> NoReturn:
    """Gives the signals back that Python took at its start, and runs the program."""
    # Python leaves SIGINT alone if it was ignored, as it is for a job in the background.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    sys.exit(_native.main(["heads", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
