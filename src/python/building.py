"""The commands by which setuptools drives the autotools build: see pyproject.toml."""

import os
import platform
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

from setuptools import Distribution, Extension

ROOT = Path(__file__).resolve().parents[2]
VERSION = re.findall(r"AC_INIT\(\[boardwalk\], \[(.*?)\]", (ROOT / "configure.ac").read_text())[0]
FOLDER = ROOT / "build-python" / "autotools"


def _standard(command: str) -> Any:
    return Distribution().get_command_class(command)


def _run(*command: str | Path, folder: Path) -> None:
    try:
        subprocess.run(command, cwd=folder, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise SystemExit(
            f"{error}\nboardwalk needs a C compiler, make, GMP and FLINT; and from git, Autoconf, "
            "Automake, Libtool and pkg-config too. In a clone, ./bootstrap installs or names them."
        ) from None


def _make(*targets: str) -> None:
    """CC, CFLAGS, CPPFLAGS and LDFLAGS come from the environment."""
    if not (ROOT / "configure").exists():
        _run("autoreconf", "--install", folder=ROOT)
    # Objects from other flags, or from another system, must not get into a wheel.
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    flags = {"CFLAGS": os.environ.get("CFLAGS", "-O2")}
    # As in bootstrap: the compiler does not look in /opt/homebrew by itself.
    if platform.system() == "Darwin" and (brew := shutil.which("brew")):
        prefix = Path(brew).parents[1]
        flags["CPPFLAGS"] = f"{os.environ.get('CPPFLAGS', '')} -isystem {prefix}/include"
        flags["LDFLAGS"] = f"{os.environ.get('LDFLAGS', '')} -L{prefix}/lib"
    settings = (f"{name}={value}" for name, value in flags.items())
    # By a relative path, since configure refuses one with a space in it.
    configure = os.path.relpath(ROOT / "configure", FOLDER)
    _run(configure, "--quiet", "--disable-dependency-tracking", *settings, folder=FOLDER)
    _run("make", "--silent", f"--jobs={os.cpu_count() or 1}", *targets, folder=FOLDER)


def _declare_binaries(distribution: Any) -> None:
    """pyproject.toml can name only sources."""
    distribution.ext_modules = [Extension("boardwalk._native", [])]
    distribution.scripts = ["boardwalk"]


class Build(_standard("build")):  # type: ignore[misc]
    def initialize_options(self) -> None:
        super().initialize_options()
        _declare_binaries(self.distribution)
        self.build_base = FOLDER.parent.name


class BuildLibrary(_standard("build_ext")):  # type: ignore[misc]
    def run(self) -> None:
        _make("python")
        package = (ROOT / "src/python" if self.inplace else Path(self.build_lib)) / "boardwalk"
        package.mkdir(parents=True, exist_ok=True)
        shutil.copy(FOLDER / ".libs/engine.so", package / "_native.so")
        shutil.copy(FOLDER / "_options.py", package)


class BuildProgram(_standard("build_scripts")):  # type: ignore[misc]
    def run(self) -> None:
        self.run_command("build_ext")
        self.mkpath(self.build_dir)
        shutil.copy(FOLDER / "boardwalk", self.build_dir)


class Wheel(_standard("bdist_wheel")):  # type: ignore[misc]
    def initialize_options(self) -> None:
        super().initialize_options()
        _declare_binaries(self.distribution)

    def get_tag(self) -> tuple[str, str, str]:
        """Through ctypes, one wheel serves every Python."""
        return "py3", "none", super().get_tag()[2]


class SourceDistribution(_standard("sdist")):  # type: ignore[misc]
    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        """What `make dist` holds, so that no autotools are needed to build it."""
        _make("distdir")
        shutil.copytree(FOLDER / f"boardwalk-{VERSION}", base_dir, dirs_exist_ok=True)
        super().make_release_tree(base_dir, [])
