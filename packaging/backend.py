"""Lets pip install from a clone or a git URL, as a build backend (PEP 517) over ./dev package."""

import shutil
import subprocess
from pathlib import Path


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    written = subprocess.check_output(["./dev", "package"], text=True).splitlines()
    (wheel,) = (Path(path) for path in written if path.endswith(".whl"))
    shutil.copy(wheel, wheel_directory)
    return wheel.name
