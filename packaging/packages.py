"""packages.py BUILD FOLDER: wraps a built linter as four packages, and prints their paths."""

import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from conda_channel import write_channel
from contents import Contents, NotSelfContained, install
from wheel_file import write_wheel

DEBIAN_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}


def write_tarball_and_deb(contents: Contents, build: Path, folder: Path) -> list[Path]:
    settings = {
        "CPACK_DEBIAN_PACKAGE_ARCHITECTURE": DEBIAN_ARCHITECTURES[contents.processor],
        # The headers of the C++ library are read at run time.
        "CPACK_DEBIAN_PACKAGE_DEPENDS": f"libc6 (>= 2.{contents.glibc}), g++ | libstdc++-dev",
    }
    with tempfile.TemporaryDirectory() as scratch:
        command = ["cpack", "--config", f"{build}/CPackConfig.cmake", "-B", scratch]
        for name, value in settings.items():
            command += ["-D", f"{name}={value}"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        written = sorted(path for path in Path(scratch).iterdir() if path.is_file())
        return [Path(shutil.copy(path, folder)) for path in written]


def main(build: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as prefix:
        try:
            contents = install(build, Path(prefix))
        except NotSelfContained as problem:
            sys.exit(f"cannot package {build}: {problem}")
    with ThreadPoolExecutor() as pool:
        wheel = pool.submit(write_wheel, contents, folder)
        conda = pool.submit(write_channel, contents, folder / "conda")
        written = write_tarball_and_deb(contents, build, folder)
        print(*written, wheel.result(), conda.result(), sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
