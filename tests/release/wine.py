"""A Japanese Windows under Wine: CPython in a venv, MinGW's g++, code page 932, no symbolic links.

It is made once, in the user's cache. `python -m tests.release.wine WORDS` runs its Python.
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import tomllib
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from filelock import FileLock

from tests.paths import ROOT
from tests.release.support import call

# Without the preloader a program fails to start now and then, as its heap lands on Windows' pages.
DEBIAN_PACKAGES = "wine", "wine64", "wine64-preloader", "locales"
DEBIAN_FILES = "/usr/bin/wine", "/usr/lib/wine/wine64-preloader", "/usr/share/i18n/locales/ja_JP"
CONDA_PACKAGES = "python=3.12", "m2w64-gcc"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
# pip chooses dependencies for the system that it runs on, so it would leave out colorama.
LIBRARIES = *PROJECT["dependencies"], "colorama", "hypothesis", "pytest"
LOCALE = "ja_JP.UTF-8"
ATTEMPTS = 5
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
PREFIX = HOME / "prefix"


class ServerCrash(Exception):
    """Wine's server has died, which leaves its programs waiting for ever."""


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def variables(prefix):
    folders = VENV / "Scripts", CONDA, CONDA / "Library/bin", CONDA / "Library/mingw-w64/bin"
    inherited = {
        k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "PYTEST", "LC_"))
    }
    return inherited | {
        "WINEPREFIX": str(prefix),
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
    if shutil.which("apt-get") and not all(map(os.path.exists, DEBIAN_FILES)):
        as_root = ["sudo"] if os.geteuid() else []
        call(*as_root, "apt-get", "update")
        call(*as_root, "apt-get", "install", "-y", "--no-install-recommends", *DEBIAN_PACKAGES)


def _quietly(prefix, *words):
    """Wine's services would keep a pipe open, and so this call waiting."""
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    subprocess.run(words, env=variables(prefix), check=True, **streams)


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
    PREFIX.mkdir()
    with _server(PREFIX) as server:
        _quietly(PREFIX, "wine", "winecfg", "-v", "win10")
        for name in "TEMP", "TMP":
            value = "/v", name, "/d", windows_path(TEMPORARY)
            _quietly(PREFIX, "wine", "reg", "add", r"HKCU\Environment", "/f", *value)
        venv = "-m", "venv", "--without-pip", windows_path(VENV)
        done = _run(server, PREFIX, CONDA / "python.exe", *venv)
        assert done.returncode == 0, done.stdout


def _set_up():
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "lock"):
        _install_wine()
        if not (HOME / "ready").exists():
            _download()
            _configure()
            (HOME / "ready").touch()


@contextmanager
def _server(prefix):
    """Keep a prefix's server and services running meanwhile, and leave none of its programs."""
    argv, ours = ["wineserver", "--foreground", "--persistent"], variables(prefix)
    with subprocess.Popen(argv, env=ours) as server:
        try:
            # Signal 0 only asks whether it is up. Until then, `wine` would start another.
            while subprocess.run(["wineserver", "--kill=0"], env=ours).returncode:
                assert server.poll() is None
                time.sleep(0.1)
            _quietly(prefix, "wine", "wineboot")
            yield server
        finally:
            server.send_signal(signal.SIGINT)  # it saves the registry
            server.wait()
            for process in psutil.process_iter():  # those that a crashed server has left
                with suppress(psutil.Error):
                    # Its first thread may have ended, and then has no variables to read.
                    last = max((each.id for each in process.threads()), default=process.pid)
                    if psutil.Process(last).environ().get("WINEPREFIX") == str(prefix):
                        process.kill()


def _run(server, prefix, *words):
    """Run a program in the checkout. Windows' Python needs pipes, not files, as its streams."""
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    options = {"cwd": ROOT, "env": variables(prefix), "encoding": "cp932", "errors": "replace"}
    process = subprocess.Popen(["wine", *words], **options, **streams)
    while server.poll() is None:
        with suppress(subprocess.TimeoutExpired):
            output, _ = process.communicate(timeout=1)
            if server.poll() is None:
                return subprocess.CompletedProcess(words, process.returncode, output)
    raise ServerCrash


def python(*words):
    """Run Windows' Python on a server of its own, and again if that server crashes.

    Wine 8's does now and then, when a program is killed in the moment of its start.
    """
    _set_up()
    for _ in range(ATTEMPTS):
        with tempfile.TemporaryDirectory() as prefix, suppress(ServerCrash):
            for path in PREFIX.iterdir():  # a registry of its own, and the same drives
                (os.symlink if path.is_dir() else shutil.copy)(path, Path(prefix, path.name))
            with _server(prefix) as server:
                return _run(server, prefix, VENV / "Scripts/python.exe", *words)
    raise ServerCrash(f"{ATTEMPTS} times in a row")


if __name__ == "__main__":
    done = python(*sys.argv[1:])
    print(done.stdout, end="")
    sys.exit(done.returncode)
