"""A Japanese Windows under Wine: CPython in a venv, MinGW's g++, code page 932, no symbolic links.

It is made once, in the user's cache. `python -m tests.release.wine WORDS` runs its Python.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tomllib
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from tests.paths import ROOT
from tests.release.support import call

DEBIAN_PACKAGES = "wine", "wine64", "locales"
CONDA_PACKAGES = "python=3.12", "m2w64-gcc"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
# pip chooses dependencies for the system that it runs on, so it would leave out colorama.
LIBRARIES = *PROJECT["dependencies"], "colorama", "hypothesis", "pytest"
LOCALE = "ja_JP.UTF-8"
IDLE_SECONDS = 10
AT_START = """\
import _winapi
import os


def refuse(*args, **kwargs):
    raise OSError(0, "A required privilege is not held by the client", None, 1314)


os.symlink = refuse
del _winapi.CopyFile2  # Wine 8 lacks it, and `shutil` can do without
"""
RECIPE = repr([CONDA_PACKAGES, LIBRARIES, AT_START, (ROOT / "constraints.txt").read_text()])
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ahc-harness-wine")
HOME = CACHE / hashlib.sha256(RECIPE.encode()).hexdigest()[:12]
CONDA, VENV, TEMPORARY = HOME / "conda", HOME / "仮想 環境", HOME / "一時 フォルダ"


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def variables():
    folders = VENV / "Scripts", CONDA, CONDA / "Library/bin", CONDA / "Library/mingw-w64/bin"
    inherited = {
        k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "PYTEST", "LC_"))
    }
    return inherited | {
        "WINEPREFIX": str(HOME / "prefix"),
        "WINEDEBUG": "-all",
        # No installers' dialogs, no debugger, and no mount manager, which each `stat` would ask.
        # Wine's own C library lacks what numpy needs.
        "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe,mountmgr.sys=;ucrtbase=n,b",
        "WINEPATH": ";".join(map(windows_path, folders)),
        "LOCPATH": str(HOME),
        "LANG": LOCALE,
        "PYTHONPYCACHEPREFIX": windows_path(HOME / "bytecode"),
    }


def _install_wine():
    if not (shutil.which("wine") and Path("/usr/share/i18n/locales/ja_JP").exists()):
        as_root = ["sudo"] if os.geteuid() else []
        call(*as_root, "apt-get", "update")
        call(*as_root, "apt-get", "install", "-y", "--no-install-recommends", *DEBIAN_PACKAGES)


def _quietly(*words):
    """Wine's services would keep a pipe open, and so this call waiting."""
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    subprocess.run(words, env=variables(), check=True, **streams)


def _download():
    shutil.rmtree(CACHE / HOME.name, ignore_errors=True)
    TEMPORARY.mkdir(parents=True)
    call("localedef", "-i", "ja_JP", "-f", "UTF-8", HOME / LOCALE)
    conda = "--prefix", CONDA, "--platform", "win-64", "--channel", "conda-forge"
    call("micromamba", "create", "--yes", *conda, *CONDA_PACKAGES)
    (CONDA / "DLLs/_wmi.pyd").unlink()  # it aborts under Wine 8, and `platform` can do without
    packages = VENV / "Lib/site-packages"
    wheels = "--platform", "win_amd64", "--python-version", "3.12", "--only-binary", ":all:"
    pip = sys.executable, "-m", "pip", "install", "--no-compile", "-c", ROOT / "constraints.txt"
    call(*pip, "--target", packages, *wheels, *LIBRARIES)
    (packages / "sitecustomize.py").write_text(AT_START)


def _configure():
    _quietly("wine", "winecfg", "-v", "win10")
    for name in "TEMP", "TMP":
        value = "/v", name, "/d", windows_path(TEMPORARY)
        _quietly("wine", "reg", "add", r"HKCU\Environment", "/f", *value)
    venv = "-m", "venv", "--without-pip", windows_path(VENV)
    done = python(*venv, program=CONDA / "python.exe")
    assert done.returncode == 0, done.stdout


def start():
    """Set Wine up if need be, and start its services. They end once they have been idle a while."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "lock"):
        _install_wine()
        if is_new := not (HOME / "ready").exists():
            _download()
        (HOME / "prefix").mkdir(exist_ok=True)
        with suppress(subprocess.CalledProcessError):  # they are running, for another test
            _quietly("wineserver", f"--persistent={IDLE_SECONDS}")
            _quietly("wine", "wineboot")
        if is_new:
            _configure()
            (HOME / "ready").touch()


def python(*words, program=VENV / "Scripts/python.exe"):
    """Run Windows' Python in the checkout. Under Wine it needs pipes, not files, as its streams."""
    streams = {"input": "", "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    argv = ["wine", program, *words]
    return subprocess.run(argv, cwd=ROOT, env=variables(), errors="replace", **streams)


if __name__ == "__main__":
    start()
    done = python(*sys.argv[1:])
    print(done.stdout, end="")
    sys.exit(done.returncode)
