"""Serve the report's page live, on this machine alone: new runs and cases appear as they end."""

import argparse
import gc
import threading

from harness.cli import options
from harness.cli.show import open_in_browser
from harness.cli.terminal import note

USUAL_PORT = 8067


def port(text: str) -> int:
    """The value of `--port`."""
    if options.whole(text) > 65535:
        raise argparse.ArgumentTypeError(f"expected a port up to 65535, not {text}")
    return int(text)


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options of `ahc serve`."""
    text = f"0 takes a free one (default: {USUAL_PORT}, or a free one if that is taken)"
    parser.add_argument("--port", type=port, metavar="N", help=text)
    parser.add_argument("--open", action="store_true", help="open it in the browser")
    options.add_reading_options(parser)
    parser.epilog = "examples:\n  ahc serve --open\n  ahc serve --port 0 --scoring relative"


def execute(args: argparse.Namespace) -> int:
    """Print the page's address, and serve it until Ctrl-C."""
    from harness.view.live import LiveStore
    from harness.view.server import listening

    gc.set_threshold(50_000)  # each full collection walks every stored case
    with options.open_store(args) as store:
        live = LiveStore(options.reader(args, store))
    with listening(live, [USUAL_PORT, 0] if args.port is None else [args.port]) as server:
        address = f"http://{server.host}:{server.port}/"
        print(address, flush=True)
        note("Serving until Ctrl-C.")
        if args.open:  # some browsers return only when they are closed
            threading.Thread(target=open_in_browser, args=[address], daemon=True).start()
        server.serve_forever()
    return 0
