"""A program that stands in for a solver under a tester: it prints the file that it is given."""

import os
import sys
import threading
from pathlib import Path

LINGER_SECONDS = 0.5  # for a tester that still writes, and then waits for the solver to exit


def main() -> None:
    """Print the file, and read what the tester says meanwhile, so that neither has to wait."""
    has_ended = threading.Event()

    def listen() -> None:
        while os.read(0, 1 << 16):
            pass
        has_ended.set()

    threading.Thread(target=listen, daemon=True).start()
    sys.stdout.buffer.write(Path(sys.argv[1]).read_bytes())
    sys.stdout.flush()
    os.close(1)
    has_ended.wait(LINGER_SECONDS)
    os._exit(0)


if __name__ == "__main__":
    main()
