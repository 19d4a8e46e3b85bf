"""Reading the table that an official generator prints for `--verbose`: `file,seed,N,...`."""

import csv

from harness.core.score_lines import parse_number

OWN_COLUMNS = ("file", "seed")


def generator_features(printed: str) -> list[dict[str, float | str]]:
    """Return the features of each input that was made, as numbers where they are."""
    lines = (line for line in printed.splitlines() if "," in line)
    try:
        names, *rows = ([cell.strip() for cell in row] for row in csv.reader(lines))
    except (csv.Error, ValueError):  # the latter: there is no line
        return []
    return [
        {
            name: cell if (number := parse_number(cell)) is None else number
            for name, cell in zip(names, row, strict=True)
            if name not in OWN_COLUMNS and cell
        }
        for row in rows
        if len(row) == len(names)
    ]
