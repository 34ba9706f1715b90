# RUN: %python %s
"""Random CMake projects: the linter agrees with the real linker and loader.

The sources also compile as plain C++, where a symbol is an ordinary variable. So `nm` shows which
binaries hold a copy, and running a program shows which reads miss their upload.
"""

import os
import random
import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import linter

SEED = int(os.environ.get("CUCONST_SEED", "1"))
PROJECTS_FOR_EACH_GENERATOR = 4

CORE = """#ifdef __CUDACC__
__constant__ int NAME;
static __global__ void kernel(int *out) { *out = NAME; }
void set_NAME() { const int one = 1; cudaMemcpyToSymbol(NAME, &one, sizeof one); }
void read_NAME() { kernel<<<1, 1>>>(nullptr); }
#else
extern "C" int puts(const char *);
static int NAME;
void set_NAME() { NAME = 1; }
void read_NAME() { if (!NAME) puts("NAME"); }
#endif
"""
EXPORT = '__attribute__((visibility("default")))'


@dataclass
class Target:
    name: str
    kind: str
    cores: list = field(default_factory=list)
    links: list = field(default_factory=list)


def add_target(rng, name, kind, earlier, files):
    """Its own code calls its cores, those of its static libraries, and its libraries' code."""
    target = Target(name, kind, [f"{name}_c{n}" for n in range(rng.randint(kind == "STATIC", 2))])
    target.links = rng.sample(earlier, min(len(earlier), rng.randint(1, 3)))
    for core in target.cores:
        files[f"{core}.cpp"] = CORE.replace("NAME", core)
    known = target.cores + [c for each in target.links if each.kind == "STATIC" for c in each.cores]
    known += [each.name for each in target.links]
    calls = {step: [f"{step}_{n}" for n in known if rng.random() < 0.6] for step in ("set", "read")}
    text = "".join(f"void {call}();\n" for each in calls.values() for call in each)
    for step, each in calls.items():
        text += f"{EXPORT} void {step}_{name}() {{ {''.join(f'{call}(); ' for call in each)}}}\n"
    if kind == "EXECUTABLE":
        text += f"int main() {{ set_{name}(); read_{name}(); }}\n"
    files[f"{name}.cpp"] = text

    sources = " ".join(f"{each}.cpp" for each in [name, *target.cores])
    lines = [f"add_library({name} {kind} {sources})"]
    if kind == "EXECUTABLE":
        lines = [f"add_executable({name} {sources})"]
    if rng.random() < 0.5:
        lines.append(f"set_target_properties({name} PROPERTIES CXX_VISIBILITY_PRESET hidden)")
    if kind == "SHARED" and rng.random() < 0.4:
        option = rng.choice(["-Bsymbolic", "--exclude-libs,ALL"])
        lines.append(f"target_link_options({name} PRIVATE LINKER:{option})")
    lines += [f"target_link_libraries({name} PRIVATE {each.name})" for each in target.links]
    files["CMakeLists.txt"] += "\n".join(lines) + "\n"
    return target


def output(folder, *command):
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def symbols_in(binary):
    return re.findall(r" [bB] (\w+_c\d)$", output(".", "nm", "-C", binary), re.MULTILINE)


def check(rng, generator, root):
    files = {
        "CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(p CXX)\n"
        "set(CMAKE_POSITION_INDEPENDENT_CODE ON)\nadd_link_options(LINKER:--no-as-needed)\n"
    }
    programs = []
    for project in range(PROJECTS_FOR_EACH_GENERATOR):
        libraries = []
        for number, kind in enumerate(["STATIC", *rng.choices(["STATIC", "SHARED"], [1, 3], k=3)]):
            libraries.append(add_target(rng, f"p{project}l{number}", kind, libraries, files))
        for number in range(2):
            programs.append(add_target(rng, f"p{project}e{number}", "EXECUTABLE", libraries, files))
    for name, text in files.items():
        (root / name).write_text(text)
    output(root, "cmake", "-B", "out put", "-G", generator, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    report = linter.report(root, "-p", "out put", "--map", "--", "-x", "cu")
    build = root / "out put"
    output(build, "cmake", "--build", ".")

    misses = 0
    for program in programs:
        loaded = re.findall(r"(libp\w+\.so) =>", output(build, "ldd", program.name))
        copies = {
            (symbol, binary)
            for binary in [program.name, *loaded]
            for symbol in symbols_in(build / binary)
        }
        mapped = {
            (symbol["name"], binary)
            for symbol in report["symbols"]
            for each in symbol["programs"]
            for binary in each["copies"]
            if each["name"] == program.name
        }
        assert mapped == copies, (SEED, program.name, mapped ^ copies)
        unset = set(output(build, f"./{program.name}").split())
        reported = {
            finding["symbol"]
            for finding in report["findings"]
            if program.name in finding.get("programs", [])
            or ("programs" not in finding and finding["symbol"] in {name for name, _ in copies})
        }
        assert reported == unset, (SEED, program.name, reported, unset)
        misses += len(unset)
    return misses


misses = 0
for generator in ("Ninja", "Unix Makefiles"):
    with tempfile.TemporaryDirectory() as scratch:
        misses += check(random.Random(f"{SEED} {generator}"), generator, Path(scratch))
assert misses, "no program had a fault to find"
