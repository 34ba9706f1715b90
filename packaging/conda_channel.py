"""Writes the conda package, in a channel: conda installs no dependencies of a bare file."""

import hashlib
import io
import json
import tarfile
import time
from pathlib import Path

from contents import NAME, Contents, File

PLATFORMS = {"x86_64": "linux-64", "aarch64": "linux-aarch64"}


def dependencies(contents: Contents, platform: str) -> list[str]:
    """The headers of CUDA, C++ and C, so that a machine with no toolkit or compiler can lint."""
    return [
        f"__glibc >=2.{contents.glibc}",
        # A later CUDA may break Clang's headers, so this ends at the newest that the tests read.
        *(f"cuda-{part}_{platform} >=12.2,<13.3" for part in ("cudart-dev", "crt-dev", "cccl")),
        # CUDA 13 supports GCC up to 15.
        *(f"{part}-devel_{platform} >=11,<16" for part in ("libstdcxx", "libgcc")),
        f"sysroot_{platform}",
    ]


def json_file(path: str, value: object) -> File:
    return File(path, json.dumps(value, indent=1).encode(), 0o644)


def measures(data: bytes, size_key: str) -> dict[str, object]:
    return {"sha256": hashlib.sha256(data).hexdigest(), size_key: len(data)}


def write_channel(contents: Contents, channel: Path) -> Path:
    platform = PLATFORMS[contents.processor]
    now = int(time.time())
    index = {
        "name": NAME,
        "version": contents.version,
        "build": "0",
        "build_number": 0,
        "subdir": platform,
        "depends": dependencies(contents, platform),
        "timestamp": now * 1000,
    }
    paths = [
        {"_path": file.path, "path_type": "hardlink"} | measures(file.data, "size_in_bytes")
        for file in contents.files
    ]
    info = [
        json_file("info/index.json", index),
        json_file("info/paths.json", {"paths_version": 1, "paths": paths}),
        json_file("info/about.json", {"summary": contents.summary}),
        File("info/files", "".join(f"{file.path}\n" for file in contents.files).encode(), 0o644),
    ]

    path = channel / platform / f"{NAME}-{contents.version}-0.tar.bz2"
    path.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, "w:bz2") as archive:
        for file in info + contents.files:
            entry = tarfile.TarInfo(file.path)
            entry.size, entry.mode, entry.mtime = len(file.data), file.mode, now
            archive.addfile(entry, io.BytesIO(file.data))

    # A channel must have a noarch folder, even an empty one.
    listed = {path.name: index | measures(path.read_bytes(), "size")}
    for folder, packages in ((platform, listed), ("noarch", {})):
        (channel / folder).mkdir(exist_ok=True)
        listing = {"info": {"subdir": folder}, "packages": packages, "packages.conda": {}}
        (channel / folder / "repodata.json").write_text(json.dumps(listing, indent=1))
    return path
