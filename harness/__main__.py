"""`python -m harness` is the same program as `ahc`."""

from harness.cli import main

raise SystemExit(main())
