"""A contest in which a solver prints its own score."""

import json


def set_up(project, files, **keys):
    project.contest(sources=[name for name in files if not name.startswith("..")], **keys)
    (project.folder / "main.py").unlink()
    for name, text in files.items():
        project.write(name, "").write_bytes(text if isinstance(text, bytes) else text.encode())


def packed(project, *words, out="out.txt"):
    """The file's score on seed 1, its text and the warnings."""
    report = json.loads(project.ahc("pack", "--out", out, "--seeds", "1", "--json", *words).stdout)
    text = (project.folder / out).read_text(errors="replace")
    return report["cases"][0]["score"], text, " ".join(report["warnings"])


def refusal(project, *words):
    done = project.ahc("pack", "--out", "out.txt", "--seeds", "1", *words, code=2)
    assert not (project.folder / "out.txt").exists()
    return done.stderr[done.stderr.index("ahc: ") :]
