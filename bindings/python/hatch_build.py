"""Builds the Rust library, and packs it with the declarations of its header."""

import json
import re
import shutil
import subprocess
import sysconfig
import tempfile
import tomllib
from pathlib import Path
from typing import Any

import cffi
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_HERE = Path(__file__).resolve().parent
# A source archive carries the crate; a checkout has it two folders up.
_CRATE = _HERE / "crate" if (_HERE / "crate").is_dir() else _HERE.parent.parent
_CRATE_PARTS = ["Cargo.toml", "Cargo.lock", "build.rs", "cbindgen.toml", "src", "include"]


def crate_version() -> str:
    """The package's version is the crate's."""
    return str(tomllib.loads((_CRATE / "Cargo.toml").read_text("utf-8"))["package"]["version"])


def _build_library() -> Path:
    if not shutil.which("cargo"):
        raise RuntimeError("building kdpp needs Rust's cargo on the PATH")
    command = [
        "cargo",
        "build",
        "--release",
        "--locked",
        "--message-format=json-render-diagnostics",
    ]
    for line in subprocess.check_output(command, cwd=_CRATE).splitlines():
        message = json.loads(line)
        if "cdylib" in message.get("target", {}).get("kind", []):
            for path in map(Path, message["filenames"]):
                if "kdpp" in path.name and path.suffix in (".so", ".dylib", ".dll"):
                    return path
    raise RuntimeError("cargo built no shared library")


def _write_declarations(path: Path) -> None:
    """Parses the header now, so that importing the package need not."""
    header = (_CRATE / "include" / "kdpp.h").read_text("utf-8")
    header = re.sub(r"#ifdef __cplusplus.*?#endif[^\n]*", "", header, flags=re.DOTALL)
    ffi = cffi.FFI()
    ffi.cdef(re.sub(r"^#.*", "", header, flags=re.MULTILINE))
    ffi.set_source("kdpp._declarations", None)
    ffi.emit_python_code(str(path))


class Hook(BuildHookInterface):  # type: ignore[misc]
    """Adds the library to a wheel, and the crate to a source archive."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Runs before the files are collected."""
        files = build_data["force_include"]
        if self.target_name == "sdist":
            files.update({str(_CRATE / part): f"crate/{part}" for part in _CRATE_PARTS})
            return
        self._scratch = tempfile.TemporaryDirectory()
        declarations, library = Path(self._scratch.name) / "_declarations.py", _build_library()
        _write_declarations(declarations)
        files[str(declarations)] = "kdpp/_declarations.py"
        files[str(library)] = f"kdpp/libkdpp{library.suffix}"
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        """Runs after the archive is written."""
        if self.target_name != "sdist":
            self._scratch.cleanup()
