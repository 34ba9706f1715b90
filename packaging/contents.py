"""What every package holds: the installed files, and what the program needs of a machine."""

import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

NAME = "cuconst-lint"
PART_OF_GLIBC = re.compile(r"lib(c|m|dl|rt|pthread)\.so\.\d+|ld-linux.*")


class NotSelfContained(Exception):
    pass


@dataclass(frozen=True)
class File:
    path: str
    data: bytes
    mode: int


@dataclass(frozen=True)
class Contents:
    version: str
    summary: str
    processor: str
    # The x of the oldest glibc 2.x that the program runs on.
    glibc: int
    files: list[File]


def glibc_needed(objdump: str, program: Path, is_portable: bool) -> int:
    headers = subprocess.check_output([objdump, "--private-headers", program], text=True)
    for entry, value in re.findall(r"^ +(NEEDED|RPATH|RUNPATH) +(.*)", headers, re.MULTILINE):
        # A build for this machine alone takes the machine's zlib.
        is_own_zlib = value == "libz.so.1" and not is_portable
        if not PART_OF_GLIBC.fullmatch(value) and not is_own_zlib:
            raise NotSelfContained(f"the program needs more than glibc: {entry} {value}")
    return max(int(minor) for minor in re.findall(r"\bGLIBC_2\.(\d+)", headers))


def install(build: Path, prefix: Path) -> Contents:
    command = ["cmake", "--install", str(build), "--strip", "--prefix", str(prefix)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    built = json.loads((build / "package.json").read_text())
    is_portable = any(prefix.glob("share/doc/*/licences"))
    glibc = glibc_needed(built["objdump"], prefix / "bin" / NAME, is_portable)
    files = [
        File(
            str(path.relative_to(prefix)),
            path.read_bytes(),
            0o755 if path.stat().st_mode & 0o100 else 0o644,
        )
        for path in sorted(prefix.rglob("*"))
        if path.is_file()
    ]
    return Contents(built["version"], built["summary"], built["processor"], glibc, files)
