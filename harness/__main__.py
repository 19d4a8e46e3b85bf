"""`python -m harness` is the same program as `ahc`."""

from harness.shadowing import leave_current_folder

leave_current_folder()

from harness.cli import main  # noqa: E402

raise SystemExit(main())
