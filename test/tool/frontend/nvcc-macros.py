# REQUIRES: nvcc
# RUN: %python %s
"""The user's code sees each predefined number with the value that nvcc gives it, on both sides."""

import re
import shlex
import subprocess
import tempfile
from pathlib import Path

import linter

# What each compiler says of its own features and built-in types, and nvcc's build number.
OWN = re.compile(
    r"__cpp_|__(B?FLT\d|DEC|SIZEOF_FLOAT80|\w+_IS_IEC_60559)|__(U?INT_FAST|GCC_|GXX_ABI)"
    r"|__(ATOMIC_HLE|HAVE_SPECULATION|MMX_WITH_SSE)|__CUDACC_VER_BUILD__"
)
CLANG_ONLY = ["__clang__", "__clang_major__", "__llvm__", "__CUDA__", "__CLANG_RDC__"]


def demands(step, folder):
    """Runs one of nvcc's preprocessor steps without its implicit header, and asks for the same."""
    words = shlex.split(step.removeprefix("#$ "))
    words = [
        word for word in words[: words.index("-o")] if word not in ("-include", "cuda_runtime.h")
    ]
    listing = subprocess.run(
        [*words, "-dM"], cwd=folder, capture_output=True, text=True, check=True
    )
    numbers = re.findall(r"^#define (\w+) (-?\d+)L?$", listing.stdout, re.MULTILINE)
    assert len(numbers) > 100
    return "".join(
        f"#if !defined {name} || {name} != {value}\n#error {name} is not {value}\n#endif\n"
        for name, value in numbers
        if not OWN.match(name)
    )


for flags in ([], ["-arch=sm_90a", "-rdc=true", "-std=c++20", "--extended-lambda"]):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "a.cu").touch()
        command = ["nvcc", "--dryrun", *flags, "-c", "a.cu"]
        steps = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
        passes = {
            "__CUDA_ARCH__=" in s: s
            for s in steps.stderr.splitlines()
            if " -E " in s and '"a.cu"' in s
        }
        source = "__constant__ int c;\n"
        source += f"#ifdef __CUDA_ARCH__\n{demands(passes[True], folder)}#else\n{demands(passes[False], folder)}#endif\n"
        source += "".join(
            f"#ifdef {name}\n#error {name} is defined\n#endif\n" for name in CLANG_ONLY
        )
        linter.write_project(folder, {"a.cu": source}, *flags)
        messages = linter.run(folder, "--no-cache", "--verbose").stderr.decode()
        assert "1 unit analysed" in messages, messages
