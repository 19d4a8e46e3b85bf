"""The supported languages."""

from pathlib import Path

from harness.languages import cpp, csharp, go, java, nim, pypy, python, rust
from harness.languages.base import Language

# In a folder with solvers in several languages, `init` prefers the earlier one.
LANGUAGES: dict[str, Language] = {
    language.name: language
    for language in (
        *(rust.Rust(), cpp.Cpp(), go.Go(), java.Java(), csharp.CSharp(), nim.Nim()),
        *(python.Python(), pypy.PyPy()),
    )
}


def language_of(file: Path) -> Language | None:
    """Find the language in which a main file of this name is written."""
    return next((each for each in LANGUAGES.values() if file.suffix in each.suffixes), None)
