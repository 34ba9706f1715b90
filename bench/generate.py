"""Writes the projects that the benchmark lints."""

import json
from collections.abc import Callable
from pathlib import Path

COMMON = """#pragma once
#include <cstdio>
#include <cstdlib>
#define CHECK(call) do { if ((call) != cudaSuccess) std::abort(); } while (0)
"""

HEADERS = ["iostream", "vector", "string", "algorithm", "map", "memory", "sstream", "chrono"]


def unit(number: int) -> str:
    """Every unit is relevant. One in ten uses Thrust, and one in twenty tests __CUDA_ARCH__."""
    headers = [*HEADERS[:2], HEADERS[2 + number % 6]]
    summing = "std::cout << weights.size() << '\\n';"
    if number % 10 == 9:
        headers += ["thrust/device_vector.h", "thrust/reduce.h"]
        summing = (
            "thrust::device_vector<float> sums(out, out + n);\n"
            "  std::cout << thrust::reduce(sums.begin(), sums.end()) << '\\n';"
        )
    tuning = "#if __CUDA_ARCH__ >= 700\n#pragma unroll\n#endif\n" if number % 20 == 4 else ""
    includes = "".join(f"#include <{name}>\n" for name in headers)
    return f"""{includes}#include "common.h"

__constant__ float taps{number}[64];

__global__ void filter{number}(const float *in, float *out, int n) {{
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
{tuning}  for (int k = 0; k < 64; ++k)
    sum += i + k < n ? in[i + k] * taps{number}[{"threadIdx.x % 8" if number % 7 == 0 else "k"}] : 0;
  out[i] = sum;
}}

void run{number}(const std::vector<float> &weights, const float *in, float *out, int n) {{
  CHECK(cudaMemcpyToSymbol(taps{number}, weights.data(), sizeof taps{number}));
  filter{number}<<<(n + 255) / 256, 256>>>(in, out, n);
  {summing}
}}
"""


def large_unit(symbols: int, uploads: int, reads: int) -> str:
    lines = [f"__constant__ short c{i}[2];" for i in range(symbols)]
    lines += ["__global__ void kernel(int *out) {"]
    lines += [f"  out[{i}] = c{i % symbols}[threadIdx.x % 2];" for i in range(reads)]
    lines += ["}", "int main() {", "  short values[2] = {1, 2};"]
    lines += [f"  cudaMemcpyToSymbol(c{i % symbols}, values, 4);" for i in range(uploads)]
    return "\n".join([*lines, "  kernel<<<1, 64>>>(nullptr);", "}", ""])


def write_project(folder: Path, sources: list[str]) -> Path:
    folder.mkdir(parents=True)
    (folder / "common.h").write_text(COMMON)
    entries = []
    for number, source in enumerate(sources):
        name = f"unit{number}.cu"
        (folder / name).write_text(source)
        command = f"nvcc -std=c++17 -arch=sm_90 -c {name} -o CMakeFiles/app.dir/{name}.o"
        entries.append({"directory": str(folder), "file": name, "command": command})
    (folder / "compile_commands.json").write_text(json.dumps(entries))
    return folder


def long_switch(cases: int) -> str:
    lines = ["__constant__ int mode;", "void choose(int which) {", "  int value = 0;"]
    lines += ["  switch (which) {", *(f"  case {i}: value = {i}; break;" for i in range(cases))]
    return "\n".join([*lines, "  }", "  cudaMemcpyToSymbol(mode, &value, sizeof value);", "}", ""])


def checked_uploads(uploads: int) -> str:
    lines = [f"__constant__ int c{i};" for i in range(uploads)]
    lines += ["int upload(const int *values) {"]
    lines += [
        f"  if (cudaMemcpyToSymbol(c{i}, values + {i}, 4) != cudaSuccess) return 1;"
        for i in range(uploads)
    ]
    return "\n".join([*lines, "  return 0;", "}", ""])


# What can grow in one unit, and the unit with so many of them.
GROWTH: dict[str, Callable[[int], str]] = {
    "symbols": lambda count: large_unit(symbols=count, uploads=100, reads=100),
    "uploads": lambda count: large_unit(symbols=100, uploads=count, reads=100),
    "reads": lambda count: large_unit(symbols=100, uploads=100, reads=count),
    "cases": long_switch,
    "early returns": checked_uploads,
}

TORCH_OPERATOR = """#include <torch/extension.h>

__constant__ float taps[8];

__global__ void scale(float *data) { data[threadIdx.x] *= taps[blockIdx.x]; }

torch::Tensor scaled(torch::Tensor input, torch::Tensor weights) {
  cudaMemcpyToSymbol(taps, weights.data_ptr<float>(), sizeof taps);
  torch::Tensor output = input.clone();
  scale<<<8, 32>>>(output.data_ptr<float>());
  return output;
}
"""


def write_wide_tree(folder: Path, sources: int) -> Path:
    """A few CUDA units beside a vendored C++ library, without a database. A source has 12 KB."""
    write_project(folder, [unit(number) for number in range(4)])
    (folder / "compile_commands.json").unlink()
    for number in range(sources // 2):
        part = folder / "vendored" / f"part{number // 50}"
        part.mkdir(parents=True, exist_ok=True)
        signatures = [f"int step{number}_{i}(const std::vector<int> &items)" for i in range(160)]
        declarations = "".join(f"/// One step.\n{each};\n" for each in signatures)
        (part / f"file{number}.h").write_text(f"#pragma once\n#include <vector>\n{declarations}")
        definitions = "".join(f"{each} {{ return items.size(); }}\n" for each in signatures)
        (part / f"file{number}.cpp").write_text(f'#include "file{number}.h"\n{definitions}')
    return folder
