"""The text of a new ahc.toml."""

import json
import tomllib
from contextlib import suppress
from pathlib import Path
from string import Template

from harness.core.errors import HarnessError
from harness.core.text import read_text

FILE = Path("ahc.toml")
TEMPLATE = Path(__file__).resolve().parent / "ahc.toml"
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


def write_config(language: str | None, objective: str, interactive: bool) -> str:
    """Write the file, unless there is one, and return the language."""
    language = language or _guess_language()
    text = Template(TEMPLATE.read_text(encoding="utf-8")).substitute(
        name=json.dumps(Path.cwd().name, ensure_ascii=False),
        objective=objective,
        solver=Template(SOLVERS[language]).substitute(binary=_rust_binary()),
        scorer=f"# {SCORER}" if interactive else SCORER,
        tester=TESTER if interactive else f"# {TESTER}",
    )
    try:
        with FILE.open("x", encoding="utf-8", errors="replace") as file:
            file.write(text)
    except FileExistsError:
        raise HarnessError(f"{FILE} exists already, and was left as it is") from None
    return language


def _guess_language() -> str:
    if Path("Cargo.toml").exists():
        return "rust"
    return "cpp" if any(Path().glob("*.cpp")) else "python"


def _rust_binary() -> str:
    """The name of the program that Cargo.toml builds."""
    with suppress(OSError, HarnessError, ValueError, LookupError, TypeError):
        cargo = tomllib.loads(read_text(Path("Cargo.toml")))
        return str((cargo.get("bin") or [cargo["package"]])[0]["name"])
    return "main"
