# RUN: %python %s
# RUN: %python %s --cuda-path=%cuda12
"""The positions in the registry of models, against the names of parameters in the toolkit's headers.

Each call stands in a function with the same parameters, so all its other arguments are unknown.
"""

import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import linter

# By header: the functions, and the names of their parameters that take a pointer to the device.
DEVICE_POINTERS = {
    "cuda_runtime_api.h": (r"cuda(Memcpy(?!.*Symbol)|Memset|Free$|Graph.*1D)", "dst|src|devPtr"),
    "cuda.h": (r"cuMem(cpy[DH]to[DH]|setD)", "dstDevice|srcDevice"),
    "cublas_v2.h": (r"cublas[SD](axpy|dot|scal|gemv|gemm|trsm)_v2|cublasGemmEx$", "x|y|A|B|C"),
    "cublasLt.h": (r"cublasLtMat(mul|rixTransform)$", "A|B|C|D"),
    "cufftXt.h": (r"cufft(Exec|XtExec$)", "idata|odata|input|output"),
    "curand.h": (r"curandGenerate", "outputPtr"),
    "cusparse.h": (r"cusparse(S(gtsv2|bsrmv)|Create(DnVec|DnMat))$", "dl|d|du|B|x|y|values"),
    "cusolverDn.h": (r"cusolverDnS(getrf|getrs|potrf|syevd|gesvd)$", "A|B|W|S|U|VT"),
    "cudnn.h": (
        r"cudnn(AddTensor|(Convolution|Activation|Pooling|Softmax)(Forward|Backward\w*))$",
        "A|C|x|y|w|dx|dy|dw",
    ),
    "nccl.h": (r"nccl", "sendbuff|recvbuff|buff"),
}
# A shadow is the host's memory, so it can stand for these.
HOST_POINTERS = "srcHost|alpha|beta"
# They are packaged apart from the toolkit.
OPTIONAL = ["cudnn.h", "nccl.h"]
TO_DEVICE, TO_HOST = "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost"


@dataclass
class Function:
    name: str
    # From each name to its declaration.
    parameters: dict[str, str]

    def called_with(self, **arguments):
        def argument(name):
            return f"(decltype({name})){arguments[name]}" if name in arguments else name

        call = f"{self.name}({', '.join(map(argument, self.parameters))})"
        return f"({', '.join(self.parameters.values())}) {{ return {call}; }}"


def functions_of(header, include):
    command = ["gcc", "-E", "-P", "-w", f"-I{include}", "-x", "c", "-"]
    text = subprocess.check_output(command, input=f"#include <{header}>", text=True)
    functions = {}
    for name, listed in re.findall(r"\b((?:cu|nccl)\w+)\s*\(([^()]+)\)\s*;", text):
        parameters = [" ".join(each.split()) for each in listed.split(",")]
        functions[name] = Function(name, {re.findall(r"\w+", p)[-1]: p for p in parameters})
    return functions.values()


def pointer_cases(function, on_device):
    """The symbol in the place of each pointer, with the check that must report it, if any."""
    for name, declaration in function.parameters.items():
        if re.fullmatch(on_device, name) and re.search(r"\*|CUdeviceptr", declaration):
            kind = TO_HOST if name == "src" else TO_DEVICE
            yield function.called_with(**{name: "table"}, kind=kind), "host-address"
        if re.fullmatch(HOST_POINTERS, name) or (name == "src" and "kind" in function.parameters):
            yield function.called_with(**{name: "table"}, kind=TO_DEVICE), None


def symbol_cases(function):
    """One wrong argument at a time, among right ones."""
    kind, wrong_kind = (TO_DEVICE, TO_HOST) if "ToSymbol" in function.name else (TO_HOST, TO_DEVICE)
    right = {"symbol": "table", "count": 64, "offset": 0, "kind": kind}
    yield function.called_with(**right), None
    yield function.called_with(**right | {"symbol": "(table + 1)"}), "symbol-argument"
    yield function.called_with(**right | {"count": 68}), "copy-size"
    yield function.called_with(**right | {"offset": 8}), "copy-size"
    yield function.called_with(**right | {"kind": wrong_kind}), "copy-kind"


def cases_of(header, include):
    names, on_device = DEVICE_POINTERS[header]
    for function in functions_of(header, include):
        if re.match(names, function.name):
            yield from pointer_cases(function, on_device)
        elif header == "cuda_runtime_api.h" and {"symbol", "count"} <= set(function.parameters):
            yield from symbol_cases(function)


def main(*options):
    with tempfile.TemporaryDirectory() as folder:
        linter.write_project(folder, {"a.cu": "__constant__ int c;"})
        verbose = linter.run(folder, "--verbose", *options).stderr.decode()
        include = Path(re.search(r"-isystem (\S+)", verbose)[1])
        headers = [h for h in DEVICE_POINTERS if h not in OPTIONAL or (include / h).exists()]
        lines = [f"#include <{header}>" for header in headers]
        lines.append("__constant__ float table[16] = {1};")
        expected = {}
        for header in headers:
            cases = list(cases_of(header, include))
            assert cases, header
            print(f"{header}: {len(cases)} calls")
            for code, check in cases:
                lines.append(f"auto call{len(lines)}{code}")
                expected[len(lines)] = check
        linter.write_project(folder, {"a.cu": "\n".join(lines)})
        checks = f"--checks=-*,{','.join(filter(None, set(expected.values())))}"
        report = linter.report(folder, "--no-cache", checks, *options)
    assert report["files"][0]["status"] == "analysed", report["files"]
    found = {finding["line"]: finding["check"] for finding in report["findings"]}
    wrong = [line for line, check in expected.items() if found.get(line) != check]
    for line in wrong:
        print(f"{found.get(line)}, not {expected[line]}: {lines[line - 1].split('return ')[1]}")
    assert not wrong


main(*sys.argv[1:])
