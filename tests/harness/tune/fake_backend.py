"""A backend that runs a solver's main.py in this process, with no build and no supervisor."""

import io
import os
import re
import sys
from concurrent.futures import Future
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from unittest import mock

from harness.core.records import Case, Verdict


class FakeBackend:
    """The input, and the solver's only argument, is the seed. A case ends as it is submitted."""

    def __init__(self, project, builds, jobs, cores):
        self._jobs, self.warnings = jobs, []

    def slots(self):
        return self._jobs

    def submit(self, request, batch):
        future = Future()
        future.set_result(_play(request))
        return future

    def collect(self, future, request):
        return future.result()

    def _nothing_to_do(self, *arguments):
        pass

    prepare = drop = cancel = close = _nothing_to_do


def _play(request):
    seed, printed = request.seed, io.StringIO()

    def case(verdict, score=0, message=""):
        return Case(seed, verdict, score, 0, message=message, input_hash=f"input {seed}")

    if request.input_only:
        return replace(case(Verdict.AC), data=request.solver.contest.features(b"%d" % seed))
    with (
        mock.patch.dict(os.environ, request.parameters),
        mock.patch.multiple(sys, argv=["main.py", str(seed)], stdin=io.StringIO(f"{seed}\n")),
        redirect_stdout(printed),
        redirect_stderr(printed),
    ):
        try:
            exec(request.solver.source.files["main.py"], {})
        except AssertionError as error:
            return case(Verdict.RE, message=repr(error))
    return case(Verdict.AC, float(re.search(r"Score = (\S+)", printed.getvalue())[1]))
