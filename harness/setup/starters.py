"""A minimal solver for a folder that has none. It reads a line, and answers nothing."""

from pathlib import Path

REMARK = "Read the rest of the input, and print an answer."
STARTERS = {
    "python": {"main.py": f"first_line = input()\n# {REMARK}\n"},
    "cpp": {
        "main.cpp": f"""\
#include <iostream>
#include <string>

int main() {{
    std::string first_line;
    std::getline(std::cin, first_line);
    // {REMARK}
}}
"""
    },
    "rust": {
        "src/main.rs": f"""\
fn main() {{
    let mut first_line = String::new();
    std::io::stdin().read_line(&mut first_line).unwrap();
    // {REMARK}
}}
""",
        "Cargo.toml": '[package]\nname = "main"\nversion = "0.1.0"\nedition = "2021"\n',
    },
}


def write_starter(language: str) -> Path:
    """Write those of its files that are not there, and return the main one."""
    paths = {Path(name): text for name, text in STARTERS[language].items()}
    for path, text in paths.items():
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
    return next(iter(paths))
