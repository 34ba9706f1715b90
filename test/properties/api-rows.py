# RUN: %python %s %root %cuda12
"""Each function of the toolkit that launches, copies, waits or resets has a row of its own."""

import re
import sys
import tempfile
from pathlib import Path

import linter

ACTS = re.compile("Launch|Memcpy|Memset|Synchronize|Wait|Reset")
# These read or change what a node of a graph will do, and do none of it.
ONLY_DESCRIBES = re.compile(r"Node[GS]et(Params|Event)$")

table = Path(sys.argv[1], "analysis/models/Runtime.cpp").read_text()
rows = re.findall(r'\{"([\w*]+)"', table.split("// Any other function")[0])

with tempfile.TemporaryDirectory() as folder:
    linter.write_project(folder, {"a.cu": ""})
    for options in ([], [f"--cuda-path={sys.argv[2]}"]):
        verbose = linter.run(folder, "--verbose", *options, text=True).stderr
        include = Path(re.search(r"-isystem (\S+)", verbose)[1])
        text = (include / "cuda_runtime_api.h").read_text() + (include / "cuda.h").read_text()
        declared = re.findall(r"(?:CUDARTAPI|CUDAAPI)\s+(\w+)\s*\(", text)
        names = {re.sub(r"_(v\d|ptsz|ptds)", "", name) for name in declared if ACTS.search(name)}
        missing = sorted(
            name
            for name in names
            if not ONLY_DESCRIBES.search(name)
            and not any(re.fullmatch(row.replace("*", ".*"), name) for row in rows)
        )
        assert len(names) > 100 and not missing, missing
