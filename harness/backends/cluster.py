"""Cases on a `dask.distributed` cluster. Dask runs a lost worker's cases again elsewhere."""

import asyncio
import ipaddress
import logging
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from harness.backends import notices
from harness.backends.scheduler import Request, Solver
from harness.backends.trace_hint import TraceHint
from harness.contest.files import files_to_upload
from harness.core.errors import HarnessError, TransientError
from harness.core.inputs import input_hash
from harness.core.notices import Notice, tell
from harness.core.records import Case, CaseFiles
from harness.core.snapshot import Snapshot
from harness.core.text import INPUT_MIB, read_bytes
from harness.languages.rust.settings import folder_settings

try:
    import distributed
    from distributed.comm.addressing import get_address_host_port, parse_address
    from distributed.utils import LoopRunner

    from harness.backends import worker
except ImportError:
    raise HarnessError(
        '--cluster needs dask: in the checkout, `uv tool install --reinstall ".[cluster]"`'
    ) from None

CONNECT_SECONDS = 10
RECOUNT_SECONDS = 2
PATIENCE_SECONDS = 120  # with no worker at all
RETRIES = 2
ENCRYPTED = ("tls", "wss")


class ClusterBackend:
    """A connection to a dask scheduler. Solvers and tools are sent from `project`."""

    def __init__(self, address: str, project: Path) -> None:
        self._address, self._project = address, project
        self._slots, self._counted, self._had_workers = 0, 0.0, time.monotonic()
        self.warnings: list[Notice] = []
        self._hint = TraceHint()
        self._uploads: dict[Solver, Any] = {}
        self._unsent_inputs: dict[object, tuple[Path, str]] = {}
        for name in ["asyncio", *logging.root.manager.loggerDict]:  # errors reach us as values
            if name.startswith(("distributed", "tornado", "asyncio")):
                logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        with self._explained():
            LoopRunner().run_sync(_check_scheduler, address)
            self._client = distributed.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False
            )
        try:
            with self._explained():
                self._check_installed()
        except BaseException:
            self.close()
            raise

    def slots(self) -> int:
        if time.monotonic() - self._counted > RECOUNT_SECONDS or not self._counted:
            first = not self._counted
            with self._explained():
                slots = sum(self._client.nthreads().values())
            self._counted = time.monotonic()
            if slots:
                self._had_workers = self._counted
            elif self._counted - self._had_workers > PATIENCE_SECONDS:
                raise HarnessError(f"{self._address}: no worker for {PATIENCE_SECONDS} s")
            elif self._slots or first:
                tell(notices.WaitingForWorker(self._address))
            self._slots = slots
        return max(1, self._slots)

    def prepare(self, solver: Solver) -> None:
        source, tools = solver.source or Snapshot(), solver.contest.tool_files(self._project)
        settings = (folder / name for folder, name in folder_settings(self._project, source))
        tools |= files_to_upload(self._project, settings)
        upload = worker.SolverUpload(solver.id, solver.contest, source, tools, solver.variant)
        with self._explained():
            self._uploads[solver] = self._client.submit(worker.hold, upload, pure=False)

    def drop(self, solver: Solver) -> None:
        del self._uploads[solver]
        with suppress(HarnessError), self._explained():
            if self._client.status == "running":
                self._client.run(worker.drop, solver.id, on_error="ignore")

    def submit(self, request: Request, batch: str) -> Any:
        contest, seed = request.solver.contest, request.seed
        if lack := contest.missing_input(self._project, seed):
            raise HarnessError(f"{lack} for seed {seed}")
        path = contest.ready_input(self._project, seed)
        inputs, keep = contest.seed_files(self._project, seed), request.keep is not None
        to_play = worker.CaseRequest(
            seed, inputs, request.parameters, batch, keep, request.input_only
        )
        with self._explained():
            upload = self._uploads[request.solver]
            future = self._client.submit(worker.play, upload, to_play, pure=False, retries=RETRIES)
        if path and not inputs.files:  # outside the project, so the worker must have its own
            self._unsent_inputs[future.key] = path, input_hash(read_bytes(path, INPUT_MIB))
        return future

    def collect(self, future: Any, request: Request) -> Case:
        with self._explained():
            try:
                played: worker.CaseResult = future.result(timeout=PATIENCE_SECONDS)
            except distributed.KilledWorker as error:
                raise TransientError(
                    f"cluster {self._address}: seed {request.seed} has been on "
                    f"{error.allowed_failures + 1} workers that died. If its solver is what kills "
                    "them, as by using up their memory, play that seed without --cluster"
                ) from None
        if played.warning and not self.warnings:
            self.warnings.append(notices.OnWorker(played.warning))
            tell(self.warnings[0])
        path, ours = self._unsent_inputs.pop(future.key, (None, ""))
        if path and played.case.input_hash not in ("", ours):
            raise HarnessError(f"{path}: a worker has another version; keep inputs in the project")
        if request.keep:
            files = CaseFiles.under(request.keep, request.seed)
            files.clear()
            paths = worker.kept_files(request.keep, request.seed)
            for path, content in zip(paths, played.streams, strict=True):
                if content is None:
                    path.unlink(missing_ok=True)
                else:
                    path.parent.mkdir(exist_ok=True)
                    path.write_bytes(content)
            self._hint.consider(played.case, files)
        return played.case

    def cancel(self, futures: list[Any], batch: str) -> None:
        with suppress(HarnessError), self._explained():  # the cluster may be why we are stopping
            if self._client.status == "running":
                self._client.cancel(futures)
                self._client.run(worker.cancel, batch, on_error="ignore")

    def close(self) -> None:
        """Leave the cluster, which goes on running."""
        for solver in [solver for solver in self._uploads if solver.variant]:
            self.drop(solver)
        with suppress(OSError):
            self._client.close(timeout=CONNECT_SECONDS)

    def _check_installed(self) -> None:
        """Fail now, and clearly, if the scheduler or a worker cannot load our tasks."""
        try:
            self._client.run_on_scheduler(worker.cancel, "none")
            self._client.run(worker.cancel, "none")
        except ImportError as error:
            raise HarnessError(
                f"{self._address}: the scheduler and each worker need ahc-harness: {error}"
            ) from None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Dask passes on whatever went wrong on any machine; say it in one line."""
        try:
            yield
        except HarnessError:
            raise
        except (Exception, CancelledError) as error:
            cause = " ".join(str(error).split()) or type(error).__name__
            raise HarnessError(f"cluster {self._address}: {cause[:300]}") from error


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


async def _check_scheduler(address: str) -> None:
    """Ask who is at the address. Given a wrong one, a client hangs as it starts or as it exits."""
    hint = "give the address that `dask scheduler` prints, like tls://HOST:8786"
    try:
        host, port = get_address_host_port(address)
    except ValueError:
        host, port = "", 0
    if not 0 < port < 2**16:
        raise HarnessError(f"cluster {address}: that is no address; {hint}")
    is_encrypted = parse_address(address)[0] in ENCRYPTED
    if not is_encrypted and not _is_loopback(host):
        raise HarnessError(
            f"cluster {address}: without TLS, anyone on the network can run code on its machines "
            "and on this one; start it as docs/cluster.md shows, and give its tls:// address"
        )
    try:
        security = distributed.Security().get_connection_args("client")
    except OSError as error:
        raise HarnessError(f"cluster {address}: cannot load dask's TLS files: {error}") from None
    if is_encrypted and not security["ssl_context"]:
        raise HarnessError(
            f"cluster {address}: dask's configuration names no TLS certificate for the client; "
            "set DASK_CONFIG as docs/cluster.md shows"
        )
    with suppress(OSError):  # also a timeout, or a failed handshake
        async with (
            asyncio.timeout(CONNECT_SECONDS),
            distributed.rpc(address, connection_args=security) as peer,
        ):
            if (await peer.identity())["type"] == "Scheduler":
                return
    whom = " to this TLS certificate" if is_encrypted else ""
    raise HarnessError(f"cluster {address}: no scheduler answers there{whom}; {hint}")
