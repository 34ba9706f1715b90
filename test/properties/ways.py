# RUN: %python %s
"""Random kernels: the predicted ways and cost against a run of every lane, compiled for the host."""

import math
import os
import random
import subprocess
import tempfile
from pathlib import Path

import linter

SEED = int(os.environ.get("CUCONST_SEED", "1"))
COUNT = 400
SHAPES = [
    (32, 1, 1),
    (64, 1, 1),
    (256, 1, 1),
    (8, 8, 1),
    (16, 4, 2),
    (32, 4, 1),
    (5, 7, 3),
    (48, 2, 1),
]
TYPES = ["int", "unsigned", "int", "unsigned", "unsigned char", "short", "long"]

# Each lane runs alone. Reads meet if they are in the same warp, on the same trip of the loop.
ORACLE = """#include <algorithm>
#include <cstdio>
#include <map>
#include <set>
#define __global__
#define __device__
struct { unsigned x, y, z; } threadIdx, blockIdx, blockDim;
using std::max, std::min;
int data[1024], warp;
std::map<std::pair<int, int>, std::set<long>> seen;
#define READ(index, trip) seen[{warp, trip}].insert(index)
void run(void (*kernel)(const int *, int), unsigned x, unsigned y, unsigned z, unsigned blocks, int n) {
  seen.clear();
  blockDim = {x, y, z};
  for (blockIdx.x = 0; blockIdx.x < blocks; ++blockIdx.x)
    for (unsigned i = 0; i < x * y * z; ++i) {
      threadIdx = {i % x, i / x % y, i / x / y};
      warp = blockIdx.x * 32 + i / 32;
      kernel(data, n);
    }
  size_t most = 0, extra = 0;
  for (const auto &each : seen) {
    most = max(most, each.second.size());
    extra += each.second.size() - 1;
  }
  std::printf("%zu %f\\n", most, double(extra) / ((x * y * z + 31) / 32 * blocks));
}
"""
DEVICE = """__constant__ int table[4096] = {1};
__device__ int sink;
#define READ(index, trip) sink += table[index]
"""


class Kernel:
    def __init__(self, name, rng):
        self.name, self.rng = name, rng
        self.may_use_data = rng.random() < 0.15
        self.names = ["threadIdx.x"] * 4 + ["threadIdx.y", "threadIdx.z", "blockIdx.x", "n"]
        self.names += ["(blockIdx.x * blockDim.x + threadIdx.x)"]
        self.shape, self.blocks, self.n = rng.choice(SHAPES), rng.randint(1, 3), rng.randint(1, 40)
        lines = [self.statement(number) for number in range(rng.randint(0, 3))]
        loop = rng.choice(
            [
                "",
                "",
                f"for (int i = 0; i < {rng.randint(1, 6)}; ++i, ++trip)",
                f"for (int i = threadIdx.x; i < {rng.randint(20, 300)}; i += blockDim.x, ++trip)",
                f"for (int i = threadIdx.x % 4; i < n; i += {rng.randint(1, 3)}, ++trip)",
            ]
        )
        self.has_loop = bool(loop)
        self.names += ["i"] * 4 if loop else []
        guard = f"if ({self.condition()})" if rng.random() < 0.4 else ""
        lines.append(f"int trip = 0; {loop} {guard} READ(({self.value(3)}) & 4095, trip);")
        self.source = f"__global__ void {name}(const int *data, int n) {{ {' '.join(lines)} }}\n"

    def value(self, depth):
        rng = self.rng
        if not depth or rng.random() < 0.15:
            is_data = self.may_use_data and rng.random() < 0.3
            return "data[threadIdx.x]" if is_data else rng.choice(self.names)
        a, b, k = self.value(depth - 1), self.value(depth - 1), rng.randint(1, 37)
        return rng.choice(
            [
                f"({a} {rng.choice('+-^|&')} {b})",
                f"({a} + {b})",
                f"({a} {rng.choice('+-*/%&|^')} {k})",
                f"({a} {rng.choice('/%')} {k})",
                f"({a} {rng.choice(['<<', '>>'])} {k % 6})",
                f"{rng.choice(['min', 'max'])}(int({a}), {k})",
                f"({a} < {k} ? {b} : {k})",
                f"mix({a}, {k})",
            ]
        )

    def condition(self):
        operator = self.rng.choice(["<", "<", ">=", "==", "!="])
        return f"{self.value(1)} {operator} {self.rng.randint(0, 24)}"

    def statement(self, number):
        rng = self.rng
        if rng.random() < 0.2:
            return f"if ({self.condition()}) return;"
        line = f"{rng.choice(TYPES)} v{number} = {self.value(2)};"
        self.names += [f"v{number}"] * 3
        if rng.random() < 0.4:
            line += f" if ({self.condition()}) v{number} {rng.choice(['=', '+=', '^='])} {self.value(1)};"
        return line


def truths(folder, kernels, code):
    calls = "".join(f"run({k.name}, {str(k.shape)[1:-1]}, {k.blocks}, {k.n});\n" for k in kernels)
    fill = "for (int i = 0; i < 1024; ++i) data[i] = i * 2654435761U >> 20;"
    (folder / "oracle.cpp").write_text(f"{ORACLE}{code}int main() {{ {fill}\n{calls} }}")
    subprocess.run(["g++", "-w", "-fwrapv", "oracle.cpp", "-o", "oracle"], cwd=folder, check=True)
    lines = subprocess.check_output([folder / "oracle"], text=True).splitlines()
    return [(int(ways), float(cost)) for ways, cost in map(str.split, lines)]


def predictions(folder, kernels, code):
    launches = "".join(f"{k.name}<<<{k.blocks}, dim3{k.shape}>>>(data, {k.n});\n" for k in kernels)
    linter.write_project(folder, {"a.cu": f"{DEVICE}{code}void start(int *data) {{\n{launches}}}"})
    reads = linter.report(folder, "--no-cache", "--map")["symbols"][0]["reads"]
    return {read["kernel"]: (read["ways"], read["cost"]) for read in reads}


def main():
    rng = random.Random(SEED)
    kernels = [Kernel(f"kernel{number}", rng) for number in range(COUNT)]
    code = "__device__ int mix(int a, int k) { if (a & 1) return a / k; return a + k; }\n"
    code += "".join(kernel.source for kernel in kernels)
    with tempfile.TemporaryDirectory() as scratch:
        truth = truths(Path(scratch), kernels, code)
        predicted = predictions(Path(scratch), kernels, code)
    exact = {"ways": [], "cost": []}
    nothing = {"min": 0, "max": 0}
    for kernel, (ways, cost) in zip(kernels, truth, strict=True):
        bounds, costs = predicted.get(kernel.name, (nothing, nothing))
        case = f"{bounds} for {ways}, {costs} for {cost}: "
        case += f"{kernel.shape} x {kernel.blocks}, n={kernel.n} {kernel.source}"
        assert bounds["max"] >= ways and bounds["min"] <= max(ways, 1), case
        assert costs["min"] <= cost and (costs["max"] is None or cost <= costs["max"]), case
        if "data[" in kernel.source:
            continue
        exact["ways"].append(max(bounds["min"], 1) == max(bounds["max"], 1) == max(ways, 1))
        # The lower bound leaves out a read that the compiler can take out of its loop.
        has_exact_min = kernel.has_loop or costs["min"] == math.floor(cost)
        exact["cost"].append(has_exact_min and costs["max"] == math.ceil(cost))
        if not all(results[-1] for results in exact.values()):
            print("inexact:", case, end="")
    for name, results in exact.items():
        print(f"{name}: {sum(results)} of {len(results)} exact")
        assert sum(results) >= 0.98 * len(results)


main()
