"""Builds libcortext and puts it in the wheel."""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.builders.wheel import WheelBuilderConfig


class Library(BuildHookInterface[WheelBuilderConfig]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        clone = Path(self.root).parents[1]
        subprocess.run(["make", "-C", clone, "lib"], check=True)
        name = "libcortext.dylib" if sys.platform == "darwin" else "libcortext.so"
        bundled = Path(self.root, "cortext_memory", name)
        bundled.unlink(missing_ok=True)  # a running program may have it mapped
        shutil.copy(clone / "lib" / name, bundled)
        build_data["force_include"][str(clone / "lib" / "THIRD-PARTY-NOTICES")] = "cortext_memory/THIRD-PARTY-NOTICES"

        # The package calls the library through ctypes, so one wheel serves every Python.
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")
