# RUN: %python %s
"""What a build file states for certain is taken, and what it may only mean is not."""

import re
import tempfile
from pathlib import Path

import linter

SOURCE = "#include <size.h>\n__constant__ int c;\n#if WIDE\n#endif\n"
RDC = "<GenerateRelocatableDeviceCode>true</GenerateRelocatableDeviceCode>"
TWO_CONFIGURATIONS = '<ProjectConfiguration Include="a"/><ProjectConfiguration Include="b"/>'
PROPERTY = "set_target_properties(a PROPERTIES CUDA_SEPARABLE_COMPILATION ON)"

# The file, its text, and what is then assumed: "rdc", the macro, and the folder.
CASES = [
    ("Makefile", "NVCCFLAGS += -O3 \\\n  -rdc=true -DWIDE=2 -Iz\n", "rdc WIDE=2 z"),
    ("Makefile", "a: a.cu\r\n\tnvcc -dc -DWIDE a.cu # -Iz\r\n", "rdc WIDE"),
    ("Makefile", "a:\n\tnvcc -dc -DWIDE a.cu\nb:\n\tnvcc b.cu\n", ""),
    ("Makefile", "ifdef X\nNVCCFLAGS = -rdc=true -DWIDE\nendif\nNVCCFLAGS += -DWIDE=$(W)\n", ""),
    (
        "CMakeLists.txt",
        f"add_executable(a a.cu)\n{PROPERTY}\ntarget_compile_definitions(a PRIVATE\n WIDE=3)",
        "rdc WIDE=3",
    ),
    (
        "CMakeLists.txt",
        f"add_executable(a a.cu)\nadd_library(b b.cu)\n{PROPERTY}\nadd_definitions(-DWIDE)",
        "WIDE",
    ),
    (
        "CMakeLists.txt",
        f"cuda_add_executable(a a.cu)\n{PROPERTY}\ninclude_directories(${{ROOT}}/z)",
        "z",
    ),
    (
        "CMakeLists.txt",
        "set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)\nIF(X)\nadd_definitions(-DWIDE)\nENDIF()",
        "rdc",
    ),
    ("CMakeLists.txt", "#[=[\nadd_definitions(-DWIDE)\n]=] set(UNUSED -DWIDE) # cuda", ""),
    ("CMakeLists.txt", "add_definitions(-DWIDE)\nremove_definitions(-DWIDE)", ""),
    ("CMakeLists.txt", 'set(MORE -DWIDE=5)\nset(CMAKE_CUDA_FLAGS "-O2 ${MORE}")', "WIDE=5"),
    ("CMakeLists.txt", "set(CUDA_SEPARABLE_COMPILATION ON)\nset(CUDA_NVCC_FLAGS -DWIDE)", ""),
    (
        "CMakeLists.txt",
        "set(CUDA_SEPARABLE_COMPILATION ON)\nset(CUDA_NVCC_FLAGS -DWIDE)\ncuda_add_library(a a.cu)",
        "rdc WIDE",
    ),
    (
        "a.vcxproj",
        f"\ufeff{RDC}<Defines>WIDE;WIN32;%(Defines)</Defines><Include>$(ProjectDir)z\\</Include>",
        "rdc WIDE z",
    ),
    ("a.vcxproj", f"{TWO_CONFIGURATIONS}{RDC}<Defines>WIDE</Defines>", ""),
    (
        "xmake.lua",
        'target("a")\n add_defines("WIDE=4") -- cuda\n add_includedirs("z")\n',
        "WIDE=4 z",
    ),
    (
        "setup.py",
        "CUDAExtension('a', extra_compile_args={'nvcc': ['-DWIDE', '-rdc=true']})\n",
        "rdc WIDE",
    ),
    ("setup.py", "if debug:\n    nvcc = ['-DWIDE']\n", ""),
]

with tempfile.TemporaryDirectory() as scratch:
    for number, (name, text, expected) in enumerate(CASES):
        folder = Path(scratch, str(number))
        for path, contents in {
            name: text,
            "a.cu": SOURCE,
            "y/size.h": "",
            "z/size.h": "",
            ".git/HEAD": "",
        }.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(contents.encode())
        said = linter.run(
            folder, ".", "--verbose", "--export-database=out/commands.json"
        ).stderr.decode()
        found = ["rdc"] * ("__CUDACC_RDC__" in said) + re.findall(r"build files: -D(\S+)", said)
        found += re.findall(r"include folders: (z)", said)
        assert " ".join(found) == expected, (text, said)
