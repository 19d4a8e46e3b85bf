"""`ahc serve`: the page, and the figures and files that it asks for. Nothing here writes a run."""

import html
import logging
import socket
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path

from flask import Flask, Response, abort, request
from werkzeug.serving import BaseWSGIServer, make_server

from harness.comparing.series import Series
from harness.contest.loading import viewer_of
from harness.contest.viewer import NothingToDraw
from harness.core.errors import HarnessError
from harness.core.formats import printable
from harness.core.records import SCORINGS, Run
from harness.core.seeds import parse_seeds
from harness.core.snapshot import digest
from harness.core.text import printed_text
from harness.scores.reader import RunReader
from harness.scores.where import Where
from harness.store.sources import run_diff
from harness.view import details, figures
from harness.view.contents import Contents, to_script
from harness.view.earlier_turns import Turns, Way, find_turns, remark
from harness.view.figures import Json
from harness.view.live import Kind, LiveStore, matches_of, sides
from harness.view.notices import TurnsFound, TurnsStop
from harness.view.page import render
from harness.view.visualiser import VisualiserRunner, is_kept
from harness.view.web_visualiser import web_visualiser

HOST = "127.0.0.1"
STDERR_BYTES = 64_000
DIFF_CHARACTERS = 300_000
CURVE_POINTS = 400
KEPT_TURNS = 16  # cases
TYPES = {".html": "text/html", ".svg": "image/svg+xml", ".png": "image/png"}
# All but the page: scripts may run, but with no origin, so they read nothing and send nothing.
SANDBOX = (
    "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; "
    "style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
)
# A tab may go to any address, whatever its policy, but a frame only where its parent's allows.
FULL_SIZE = (
    '<!doctype html><meta charset="utf-8"><title>{title}</title>'
    '<iframe sandbox="allow-scripts" srcdoc="{markup}" title="{title}" '
    'style="position: fixed; inset: 0; width: 100%; height: 100%; border: 0"></iframe>'
)


@contextmanager
def listening(live: LiveStore, ports: Sequence[int]) -> Iterator[BaseWSGIServer]:
    """A server on the first of the ports that is free; 0 is any."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)

    def read_ahead() -> None:
        with suppress(HarnessError), live.reading() as reader:  # the page will show an error
            for run in reader.cache.runs[-1:]:
                reader.entrants(run).column(reader.table(run).keys)

    with _bound(ports) as listener, closing(VisualiserRunner()) as visualiser_runner:
        threading.Thread(target=read_ahead, daemon=True).start()
        app, port = _application(live, visualiser_runner), listener.getsockname()[1]
        with make_server(HOST, port, app, threaded=True, fd=listener.fileno()) as server:
            yield server


def _bound(ports: Sequence[int]) -> socket.socket:
    for port in ports[:-1]:
        with suppress(OSError):
            return socket.create_server((HOST, port))
    try:
        return socket.create_server((HOST, ports[-1]))
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise HarnessError(f"port {ports[-1]}: {cause}; --port 0 takes a free one") from None


def _application(live: LiveStore, visualiser_runner: VisualiserRunner) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["TRUSTED_HOSTS"] = [HOST, "localhost"]
    answers = _Answers(live, visualiser_runner)
    case = "<int(signed=True):key>/<int:seed>"
    routes: dict[str, Callable[..., Response]] = {
        "/": answers.page,
        "/api/runs": answers.runs,
        "/api/listing": answers.listing,
        "/api/view": answers.view,
        "/api/standings": answers.standings,
        "/api/diff/<int(signed=True):a>/<int(signed=True):b>": answers.diff,
        f"/api/case/{case}": answers.case,
        f"/api/drawing/{case}": answers.drawing,
        f"/api/turns/{case}": answers.turns,
        f"/api/turn/{case}/<int:turn>": answers.turn,
        f"/case/{case}/picture": answers.picture,
        f"/case/{case}/<any(input, output, stderr):stream>": answers.stream,
    }
    for rule, answer in routes.items():
        app.get(rule)(answer)
    app.before_request(_refuse_other_sites)
    app.after_request(_guarded)
    for kind in HarnessError, NothingToDraw, OSError:
        app.register_error_handler(kind, _refusal)
    return app


def _refuse_other_sites() -> None:
    """Another site may link to the page, but must not set visualisers going."""
    if request.path != "/" and request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
        abort(403)


def _guarded(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", SANDBOX)
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Cache-Control"] = "no-store"
    return response


def _refusal(error: Exception) -> Response:
    """The page shows such a line in the place of what it asked for."""
    if request.path.startswith("/api/"):
        return _json({"error": str(error)})
    return Response(str(error).encode(errors="replace"), 404, mimetype="text/plain")


def _json(value: Json) -> Response:
    return Response(to_script(value), mimetype="application/json")


def _where_text(where: Where) -> str:
    """Write the conditions so that `Where.parse` reads them back."""

    def word(value: object) -> str:
        is_plain = not isinstance(value, str) or value.isidentifier()
        return str(value) if is_plain else f"'{value}'" if '"' in str(value) else f'"{value}"'

    return ", ".join(f"{word(c.name)}{c.test}{word(c.value)}" for c in where.conditions)


def _kind() -> Kind | None:
    """Return the contest that the asking page shows."""
    contest, objective = request.args.get("contest"), request.args.get("objective")
    return (contest, objective) if contest is not None and objective else None


def _run(reader: RunReader, key: int) -> Run:
    if not (run := sides(reader.cache).get(key)):
        raise HarnessError(
            f"there is no run {key}" if key >= 0 else "that match is no longer stored"
        )
    return run


class _Answers:
    """One method for each address. A case is named by its `Run.key`, as it may be a replay's."""

    def __init__(self, live: LiveStore, visualiser_runner: VisualiserRunner) -> None:
        self._live, self._visualiser_runner = live, visualiser_runner
        self._turns: dict[tuple[int, str], Turns] = {}  # the latest found is last
        self._ways: dict[str, Way | None] = {}

    def page(self) -> Response:
        """Give the page of the contest that the address names, or else of the last run's."""
        with self._live.open() as store:
            last = next((r for r in reversed(store.runs()) if _kind() in (None, r.kind)), None)
        contest, objective = last.kind if last else _kind() or ("ahc", None)
        viewer = viewer_of(last) if last else None
        data = {
            "live": True,
            "contest": contest,
            "objective": objective,
            "where": _where_text(self._live.options.where),
            "scorings": SCORINGS,
            "palette": viewer and viewer.palette,
        }
        policy = {"Content-Security-Policy": "frame-ancestors 'none'"}  # the page has the rest
        return Response(render(Contents(data, viewer)), headers=policy, mimetype="text/html")

    def runs(self) -> Response:
        """List each run: its cases `done` and `planned`, and whether it is `going`.

        `other` is the store's last run, if that is of another contest.
        """
        cache, runs = self._live.now(_kind()), []
        going, freed = set(self._live.going(cache)), set(self._live.without_outputs(cache))
        last = self._live.last
        is_other = last and last.kind != (_kind() or last.kind)
        other = {"run": last.id, "contest": last.contest} if last and is_other else None
        version = digest([cache.version, sorted(going), sorted(freed), other])
        if request.args.get("version") == version:
            return _json({"version": version})
        met = figures.opponents(matches_of(cache))
        undecided = {match.b.key for match in matches_of(cache) if not match.result}
        for run in cache.runs:
            done = len(cache.tables[run.id].keys)
            planned = done if run.state == "finished" else len(parse_seeds(run.seeds))
            state = {"going": run.id in going, "against": met.get(run.id)}
            state["isInMatch"] = run.id in undecided
            runs.append(run.to_json() | {"done": done, "planned": planned, **state})
        return _json({"version": version, "runs": runs, "other": other})

    def listing(self) -> Response:
        with self._reading() as reader:
            runs = reader.cache.runs
            key = "listing", *map(reader.options_key, runs[-1:])
            return _json(reader.cache.get(key, lambda: figures.listing(reader, runs)))

    def view(self) -> Response:
        ids = (request.args.get(name, type=int) for name in ("base", "run"))
        with self._reading() as reader:
            runs = reader.as_met([_run(reader, run_id) for run_id in ids if run_id] or abort(400))
            if any(reader.table(run).keys for run in runs):
                reader.check_features("--where", reader.where.names, runs)
            series = [Series.read(reader, run) for run in runs]
            answer = figures.setting(reader, series)
            freed = self._live.without_outputs(reader.cache)
            answer["runs"] = [
                run.to_json() | figures.of_run(reader, run) | {"freed": run.key in freed}
                for run in runs
            ]
            if len(runs) == 2:
                a, b = runs
                answer["comparison"] = figures.comparison(reader, a, b, answer["features"])
            return _json(answer)

    def standings(self) -> Response:
        with self._reading() as reader:
            ids = request.args.get("runs", "").split(",")
            runs = [_run(reader, int(each)) for each in dict.fromkeys(ids) if each.isdecimal()]
            return _json(figures.standings(reader, runs or abort(400), request.args.get("by")))

    def diff(self, a: int, b: int) -> Response:
        with self._live.reading(kind=_kind()) as reader:
            for run in (runs := (_run(reader, a), _run(reader, b))):
                if not run.source_hash:
                    raise HarnessError(f"run {run.id} has no source in the store")
            text = run_diff(reader.store, *runs)
        if len(text) > DIFF_CHARACTERS:
            command = f"ahc compare {runs[0].id} {runs[1].id}"
            text = f"{text[:DIFF_CHARACTERS]}\n… `{command}` prints the rest."
        return _json({"diff": text})

    def case(self, key: int, seed: int) -> Response:
        with self._case(key, seed) as (reader, run):
            files = vars(reader.store.case_files(run.key, seed))
            kept = [name for name, path in files.items() if is_kept(reader.store, run, path)]
            stderr = details.stderr_tail(reader.store, run, seed, STDERR_BYTES)
            answer = {"files": kept, **stderr}
            answer |= details.curves(reader.store, run, seed, CURVE_POINTS)
            with suppress(HarnessError):  # a broken config; the picture's place will say so
                contest = reader.contest(run)
                if web := contest and web_visualiser(Path.cwd(), contest.visualiser()):
                    answer["web"] = web
            return _json(answer)

    def drawing(self, key: int, seed: int) -> Response:
        with self._case(key, seed) as (reader, run):
            if viewer := viewer_of(run):
                return _json(details.replay(reader.store, viewer, run, seed))
            return _json(details.picture(reader, self._visualiser_runner, run, seed))

    def turns(self, key: int, seed: int) -> Response:
        turns = self._turns_of(key, seed)
        extent = {"first": turns.first, "last": turns.last, "isCounted": turns.is_counted}
        stop = "" if turns.complaint is None else str(TurnsStop(turns))
        return _json(extent | {"explanation": str(TurnsFound(turns)), "stop": stop})

    def turn(self, key: int, seed: int, turn: int) -> Response:
        drawing = self._turns_of(key, seed).draw(turn)
        picture = details.markup(drawing.content, drawing.suffix)
        return _json({"picture": picture, "said": printable(remark(drawing))})

    def picture(self, key: int, seed: int) -> Response:
        if (turn := request.args.get("turn", type=int)) is not None:
            drawing = self._turns_of(key, seed).draw(turn)
            content, suffix = drawing.content, drawing.suffix
        else:
            with self._case(key, seed) as (reader, run):
                picture = self._visualiser_runner.picture(reader, run, seed)
            content, suffix = picture.content, picture.path.suffix
        if suffix != ".png" and "text/html" in request.headers.get("Accept", ""):
            with self._case(key, seed) as (_, run):
                title = f"Seed {seed} of run {run.id}" + ("" if turn is None else f", turn {turn}")
            framed = FULL_SIZE.format(title=title, markup=html.escape(printed_text(content)))
            return Response(framed, mimetype="text/html")
        return Response(content, mimetype=TYPES[suffix])

    def _turns_of(self, key: int, seed: int) -> Turns:
        with self._case(key, seed) as (reader, run):
            case = self._visualiser_runner.case(reader, run, seed)
            name = key, f"{seed} {case.key}"
            accepted = self._visualiser_runner.accepted_cases(reader, run, seed)
            turns = self._turns.get(name) or find_turns(case, accepted, self._ways)
        self._turns[name] = turns
        for old in list(self._turns)[:-KEPT_TURNS]:
            self._turns.pop(old, None)
        return turns

    def stream(self, key: int, seed: int, stream: str) -> Response:
        with self._case(key, seed) as (reader, run):
            path = getattr(reader.store.case_files(run.key, seed), stream)
            if not is_kept(reader.store, run, path):
                raise HarnessError(f"{path}: no such file")
        return Response(path.read_bytes(), mimetype="text/plain")

    def _reading(self) -> AbstractContextManager[RunReader]:
        scoring = next((name for name in SCORINGS if name == request.args.get("scoring")), None)
        where = request.args.get("where", "").strip()
        return self._live.reading(scoring, Where.parse([where] if where else []), _kind())

    @contextmanager
    def _case(self, key: int, seed: int) -> Iterator[tuple[RunReader, Run]]:
        with self._live.reading(kind=_kind()) as reader:
            run = _run(reader, key)
            if not any(played == seed for played, _ in reader.table(run).keys):
                raise HarnessError(f"run {run.id} has no case for seed {seed}")
            yield reader, run
