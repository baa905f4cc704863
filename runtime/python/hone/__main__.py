"""`python -m hone`, and the `hone` command of a wheel."""

import os
import signal
import sys

from ._program import find_program


def main() -> None:
    """Replaces this process by the program."""
    try:
        program = find_program()
    except FileNotFoundError as error:
        sys.exit(f"hone: {error}")
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, [str(program), *sys.argv[1:]])


if __name__ == "__main__":
    main()
