"""A program that stands in for a solver under a tester: it prints the file that it is given."""

import subprocess
import sys
from pathlib import Path

LISTEN = "import os\nwhile os.read(0, 1 << 16): pass"

if __name__ == "__main__":
    # The tester may wait for our exit, or still write after it; so another process reads its words.
    subprocess.Popen([sys.executable, "-I", "-S", "-c", LISTEN], stdout=subprocess.DEVNULL)
    sys.stdout.buffer.write(Path(sys.argv[1]).read_bytes())
