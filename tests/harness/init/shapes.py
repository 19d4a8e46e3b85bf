"""Zips in the shapes that official tools have had, made of the programs in `stand_ins/`."""

import shutil
import zipfile
from pathlib import Path

STAND_INS = Path(__file__).parent / "stand_ins"
MANIFEST = '[package]\nname = "tools"\nversion = "0.1.0"\nedition = "2021"\n'
USUAL = "gen_dir vis_usual"
SQUARE = "print(int(input().split()[0]) ** 2)\n"


def listing(folder="."):
    return sorted(path.name for path in Path(folder).iterdir())


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def tools_zip(project, shape=USUAL, programs=None, *, source=True):
    """The zip, beside the project. With `programs` it holds them ready built."""
    files = {f"in/{seed:04}.txt": f"{seed + 2} 7\n" for seed in range(5)}
    if source:
        files |= {"Cargo.toml": MANIFEST, "src/lib.rs": (STAND_INS / "lib.rs").read_text()}
    for variant in shape.split():
        name = variant.partition("_")[0]
        if source:
            files[f"src/bin/{name}.rs"] = (STAND_INS / f"{variant}.rs").read_text()
        if programs:
            built = Path(shutil.which(variant, path=programs))
            files[name + built.suffix] = built.read_bytes()
    top = "tools" if source else "tools_x86_64-pc-windows-gnu"
    named = {f"{top}/{name}": content for name, content in files.items()}
    return write_zip(project.folder.parent / "download.zip", named)
