# REQUIRES: nvcc
# RUN: %python %s
"""Our translation of nvcc's flags against what `nvcc --dryrun` hands to the preprocessor."""

import re
import shlex
import subprocess
import tempfile
from pathlib import Path

import linter

COMMANDS = [
    "",
    "-DA -D B=2 --define-macro C=3 --define-macro=E=4,F=5 -D=G",
    "-DA=1,B=2 -UB --undefine-macro A",
    "-Ione -I two,three --include-path four --include-path=five -I=six",
    "-isystem one -isystem=two --system-include three,four",
    "-include one/pre.h --pre-include=two/pre.h",
    "-DA=2 -Xcompiler -DA=1,-Ione -Xcompiler=-DB --compiler-options '-DC -Itwo' -Ithree",
    "-arch=sm_90",
    "--gpu-architecture compute_80 -code sm_80,sm_86",
    "-gencode arch=compute_90,code=sm_90 --generate-code=arch=compute_75,code=[compute_75,sm_75]",
    "-arch=all",
    "-arch all-major",
    "-arch=sm_90a",
    "-rdc=true",
    "-rdc true -rdc=false",
    "--relocatable-device-code=true",
    "-dc",
    "-dc -dlto",
    "-G -DA",
    "--default-stream per-thread",
    "-default-stream=legacy",
    "--extended-lambda --expt-relaxed-constexpr",
    "-expt-extended-lambda -ewp",
    "--options-file flags.rsp -DB",
    "-optf=flags.rsp",
    "-Xptxas -DNOT=1 -Xlinker -Inot -O3 -lineinfo -lm -L one -maxrregcount 32 -Xcudafe --diag_suppress=177",
    "-std=c++20 -t 2 -m64 -Werror all-warnings -ccbin g++",
]
# We cannot ask nvcc for its build number, and Clang's own wrapper defines __CUDACC__.
IGNORED = ("__CUDACC_VER_BUILD__", "__CUDACC__")


def meaning(words, folder):
    macros, paths = {}, []
    words = iter(words)
    for word in words:
        flag = next(
            (f for f in ("-D", "-U", "-I", "-isystem", "-include") if word.startswith(f)), ""
        )
        value = (word[len(flag) :] or next(words)) if flag else ""
        name, equals, body = value.partition("=")
        if flag == "-D" and name not in IGNORED:
            macros[name] = body if equals else "1"
        elif flag == "-U":
            macros.pop(name, None)
        elif (
            flag not in ("", "-D")
            and (folder / value).exists()
            and folder in (folder / value).parents
        ):
            paths.append((flag, folder / value))
    return macros, sorted(paths, key=lambda pair: pair[0])


def main(folder):
    for name in ("one", "two", "three", "four", "five", "six"):
        (folder / name).mkdir()
        (folder / name / "pre.h").touch()
    (folder / "flags.rsp").write_text('-DA="1" -Ione\n-isystem=two\n')
    sources = [folder / f"unit{number}.cu" for number in range(len(COMMANDS))]
    for source in sources:
        source.touch()
    entries = [linter.entry(s, *shlex.split(c)) for s, c in zip(sources, COMMANDS, strict=True)]
    linter.write_database(folder, entries)
    verbose = linter.run(folder, "--verbose").stderr.decode()
    for source, command in zip(sources, COMMANDS, strict=True):
        phase = [] if "-dc" in command else ["-c"]
        arguments = ["nvcc", "--dryrun", *phase, *shlex.split(command), source.name]
        steps = subprocess.run(arguments, cwd=folder, capture_output=True, text=True, check=True)
        host = next(
            s for s in steps.stderr.splitlines() if " -E " in s and "__CUDA_ARCH__=" not in s
        )
        flags, macros = re.findall(rf"{source.name}: (?:macros )?((?:-x|__).*)", verbose)
        # A bare name is one that we undefine. The host compiler's own are in nvcc-macros.py.
        ours = flags.split() + [
            f"-D{macro}"
            for macro in macros.split()
            if "=" in macro and not re.match(r"__(GNU|FLT_|\w+_WIDTH)", macro)
        ]
        assert meaning(ours, folder) == meaning(shlex.split(host), folder), (command, ours, host)


with tempfile.TemporaryDirectory() as scratch:
    main(Path(scratch).resolve())
