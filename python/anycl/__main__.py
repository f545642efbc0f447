"""`python -m anycl --prefix` prints the package's folder. Any other arguments go to the anycl command."""

import os
import signal
import sys

# The command starts through this file, so it imports no more than it must.
PREFIX = os.path.dirname(os.path.abspath(__file__))


def main() -> None:
    if sys.argv[1:] == ["--prefix"]:
        print(PREFIX)
        return
    command = os.path.join(PREFIX, "bin", "anycl")
    if not os.path.exists(command):
        sys.exit("anycl: this wheel has the runtime alone. The command is in the full wheel, for Linux on x86-64.")
    # Python ignores these, and the program that `anycl run` starts would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(command, [command, *sys.argv[1:]])


if __name__ == "__main__":
    main()
