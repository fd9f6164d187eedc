"""The `keepaway` command."""

import signal
import sys


def main() -> None:
    # Python cannot act on Ctrl-C while LLVM compiles, so until play begins it ends the process outright.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    from keepaway.cli.commands import dispatch

    sys.exit(dispatch(sys.argv[1:]))


if __name__ == "__main__":
    main()
