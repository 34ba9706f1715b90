"""Writes the wheel. It holds no Python: pip puts the program into the environment's bin/."""

import base64
import hashlib
import stat
import zipfile
from pathlib import Path

from contents import NAME, Contents, File

# NVIDIA's wheels with the headers of the runtime, of crt/, and of Thrust, CUB and libcu++.
# A later CUDA may break Clang's headers, so they end at the newest that the tests read.
EXTRAS = {
    "cuda12": [f"nvidia-cuda-{part}-cu12" for part in ("runtime", "nvcc", "cccl")],
    "cuda13": [f"nvidia-cuda-{part}>=13,<13.3" for part in ("runtime", "crt", "cccl")],
}


def text_file(path: str, lines: list[str]) -> File:
    return File(path, "".join(f"{line}\n" for line in lines).encode(), 0o644)


def metadata(contents: Contents) -> list[str]:
    lines = ["Metadata-Version: 2.1", f"Name: {NAME}", f"Version: {contents.version}"]
    lines.append(f"Summary: {contents.summary}")
    for extra, requirements in EXTRAS.items():
        lines.append(f"Provides-Extra: {extra}")
        lines += [f'Requires-Dist: {each}; extra == "{extra}"' for each in requirements]
    return lines


def record_line(file: File) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(file.data).digest()).rstrip(b"=").decode()
    return f"{file.path},sha256={digest},{len(file.data)}"


def write_wheel(contents: Contents, folder: Path) -> Path:
    stem = f"{NAME.replace('-', '_')}-{contents.version}"
    tag = f"py3-none-manylinux_2_{contents.glibc}_{contents.processor}"
    files = []
    for file in contents.files:
        is_program = file.path == f"bin/{NAME}"
        place = f"scripts/{NAME}" if is_program else f"data/{file.path}"
        files.append(File(f"{stem}.data/{place}", file.data, file.mode))
    about = ["Wheel-Version: 1.0", f"Generator: {NAME}", "Root-Is-Purelib: false", f"Tag: {tag}"]
    files.append(text_file(f"{stem}.dist-info/METADATA", metadata(contents)))
    files.append(text_file(f"{stem}.dist-info/WHEEL", about))
    record = f"{stem}.dist-info/RECORD"
    files.append(text_file(record, [*map(record_line, files), f"{record},,"]))

    path = folder / f"{stem}-{tag}.whl"
    with zipfile.ZipFile(path, "w") as archive:
        for file in files:
            entry = zipfile.ZipInfo(file.path)
            entry.external_attr = (stat.S_IFREG | file.mode) << 16
            archive.writestr(entry, file.data, zipfile.ZIP_DEFLATED)
    return path
