"""Builds CUDA programs with the host compiler against Inputs/stand-in.h, and runs them."""

import re
import subprocess
import tempfile
from pathlib import Path

INPUTS = Path(__file__).resolve().parent.parent / "Inputs"


def outcomes(source, entries, *flags):
    """What becomes of each entry point: "right", "wrong", "crash" or the name of a CUDA error.

    The programs share one source, as most of a build's time goes into the standard headers.
    """
    source = re.sub(r"<<<(.*?)>>>", r" % stand_in::Chevrons{\1}", source)
    runs = "".join(f"stand_in::run({entry});\n" for entry in entries)
    with tempfile.TemporaryDirectory() as folder:
        whole = f'#include "stand-in.cpp"\n{source}\nint main() {{\n{runs}}}\n'
        Path(folder, "all.cpp").write_text(whole)
        build = ["g++", "-w", "-std=c++20", "-fopenmp", "-no-pie", f"-I{INPUTS}", *flags]
        subprocess.run([*build, "all.cpp", "-o", "all"], cwd=folder, check=True)
        symbols = subprocess.check_output(["nm", "-S", "--size-sort", "all"], cwd=folder)
        Path(folder, "symbols").write_bytes(symbols)
        results = subprocess.check_output(["./all"], cwd=folder, text=True).splitlines()
    assert len(results) == len(entries), results
    return results
