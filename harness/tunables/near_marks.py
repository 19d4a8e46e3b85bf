"""Comments that are meant as a `tune` mark but are none. Prose with that word is left alone."""

import re
import unicodedata

from harness.tunables.literals import LONGEST_LINE

MENTION = re.compile(r"tun|tnue|tuen|\uff54\uff55\uff4e", re.IGNORECASE)  # a quick first look
COMMENT = re.compile(r"//|/\*|\(\*|--|#(?!\s*define\b)|^\s*[;%!]|\s[;%!]")
TUNE = r"(?<![a-z_])(?:tun(?:e[ds]?|ing|e?able)?|tnue|tuen)"
OPEN, CLOSE = r"[\[({<【「『〈《]", r"[\])}>】」』〉》]"
NUMBER = r"[-+\u2212]?\.?\d[\d_']*+(?:\.\d++)?+(?:e[-+]?\d+)?"
END = rf"\s*(?:{CLOSE}|\*/|$)"
ENDS = rf"{NUMBER}(?:[\s,、~〜:.-]++{NUMBER}){{1,20}}+{END}"
CHOICE = r"(?:choices?|categorical)\b"
RANGE = (
    rf"(?:float|log|int)(?:\W{{1,4}}{NUMBER})?{END}",
    rf"(?:float|log|int)\W{{1,4}}{NUMBER}\W{{1,4}}\d",
    rf"bool{END}",
    rf"(?<={OPEN})\s*{CHOICE}",
    rf"{CHOICE}(?:\W{{1,4}}[\d\"']|\s*{OPEN}|.*(?:]|::))",
)
WITH_KIND = rf"{TUNE}[\W_]{{0,8}}?(?:{'|'.join(RANGE)})"
WITHOUT_KIND = rf"^\W*tune[\s:=]*(?:{OPEN}?\s*{ENDS}|[\[【]|{OPEN}\s*{CLOSE})"
THOUSANDS = re.compile(r"\d,\d{3}(?!\d)")


def near_mark(line: str) -> int | None:
    """Return where the line's comment starts, if that nearly is a mark."""
    if len(line) > LONGEST_LINE or not (start := COMMENT.search(line)):
        return None
    comment = unicodedata.normalize("NFKC", line[start.end() :]).lower().strip()
    if line[: start.start()].strip():
        return start.start() if re.search(f"{WITH_KIND}|{WITHOUT_KIND}", comment) else None
    return 0 if re.match(WITH_KIND, comment) else None  # as if for the line below


def has_thousands(numbers: str) -> bool:
    """Whether a comma stands inside a number, as in `500 1,500`, and not between, as in `1,500`."""
    unquoted = re.sub(r"""(?<!\d)(["']).*?\1""", "", numbers).strip()
    return bool(THOUSANDS.search(unquoted) and re.search(r"\s|,0\d\d", unquoted))
