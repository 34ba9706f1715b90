# RUN: %python %s %cuda12
"""Every function of the toolkit's headers that takes a symbol is known, with the right parameter."""

import re
import sys
import tempfile
from pathlib import Path

import linter


def check(*options):
    with tempfile.TemporaryDirectory() as folder:
        linter.write_project(folder, {"a.cu": ""})
        verbose = linter.run(folder, "--verbose", *options).stderr.decode()
        header = Path(re.search(r"-isystem (\S+)", verbose)[1], "cuda_runtime_api.h").read_text()
        header = re.sub(r"/\*.*?\*/|__dv\([^)]*\)", "", header, flags=re.DOTALL)
        calls = set()
        for name, parameters in re.findall(r"CUDARTAPI\s+(\w+)\s*\(([^)]*)\)", header):
            arguments = [
                '"c"' if re.search(r"void\s*\*\s*symbol\b", p) else "{}"
                for p in parameters.split(",")
            ]
            # These two take a texture reference and the address of a kernel.
            if '"c"' in arguments and not name.endswith(("Reference", "FuncBySymbol")):
                calls.add(f"{name}({', '.join(arguments)});")
        calls = sorted(calls)
        linter.write_project(folder, {"a.cu": "void calls() { " + "\n".join(calls) + " }"})
        found = [calls[each["line"] - 1] for each in linter.report(folder, *options)["findings"]]
    assert len(calls) >= 12 and found == calls, set(calls) - set(found)


check()
check(f"--cuda-path={sys.argv[1]}")
