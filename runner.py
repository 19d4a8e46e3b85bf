"""Run the harness from a checkout; installed, the same program is `ahc`."""

from harness.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
