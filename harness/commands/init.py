"""Write a commented ahc.toml for a new contest, in the current folder."""

import argparse
import json
import tomllib
from contextlib import suppress
from pathlib import Path
from string import Template

from harness import options
from harness.errors import HarnessError
from harness.terminal import print_json

FILE = Path("ahc.toml")
TEMPLATE = Path(__file__).resolve().parents[1] / "templates" / "ahc.toml"
SOLVERS = {
    "python": 'sources = ["*.py"]\nsolve = "{python} main.py"',
    "cpp": (
        'sources = ["main.cpp"]\n'
        'build = "g++ -std=gnu++20 -O2 -march=native -o main.exe main.cpp"\n'
        'solve = "./main.exe"'
    ),
    "rust": (
        'sources = ["Cargo.*", "src"]\n'
        "# {cache} is a folder that all builds share, so dependencies are compiled once.\n"
        'build = "cargo install --quiet --path . --root . --target-dir {cache}"\n'
        'solve = "./bin/$binary"'
    ),
}
SCORER = 'score = "tools/target/release/vis {input} {output}"'
TESTER = 'tester = "tools/target/release/tester"'


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    add = parser.add_argument
    add("language", nargs="?", choices=list(SOLVERS), help="default: by the files in the folder")
    add("--objective", choices=["max", "min"], default="max", help="default: max")
    add("--interactive", action="store_true", help="the solver runs under the official tester")
    options.add_json(parser)
    parser.epilog = "examples:\n  ahc init cpp\n  ahc init rust --objective min --interactive"


def execute(args: argparse.Namespace) -> int:
    """Write the file, unless there is one."""
    language = args.language or _guess_language()
    text = Template(TEMPLATE.read_text(encoding="utf-8")).substitute(
        name=json.dumps(Path.cwd().name, ensure_ascii=False),
        objective=args.objective,
        solver=Template(SOLVERS[language]).substitute(binary=_rust_binary()),
        scorer=f"# {SCORER}" if args.interactive else SCORER,
        tester=TESTER if args.interactive else f"# {TESTER}",
    )
    try:
        with FILE.open("x", encoding="utf-8", errors="replace") as file:
            file.write(text)
    except FileExistsError:
        raise HarnessError(f"{FILE} exists already, and was left as it is") from None
    if args.json:
        print_json({"file": str(FILE), "language": language})
    else:
        print(f"Wrote {FILE} for {language}. Check its commands, then try `ahc --seeds 0-3`.")
    return 0


def _guess_language() -> str:
    if Path("Cargo.toml").exists():
        return "rust"
    return "cpp" if any(Path().glob("*.cpp")) else "python"


def _rust_binary() -> str:
    """The name of the program that Cargo.toml builds."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        cargo = tomllib.loads(Path("Cargo.toml").read_text(encoding="utf-8-sig"))
        return str((cargo.get("bin") or [cargo["package"]])[0]["name"])
    return "main"
