# RUN: %python %s
"""Random kernels have the same reads, whether or not a slice of them is run first."""

import os
import random
import tempfile

import linter

SEED = int(os.environ.get("CUCONST_SEED", "1"))
COUNT = 400

PREAMBLE = """__device__ void set(int *to, int value) { *to = value; }
__device__ void setThrough(int *const *to, int value) { **to = value; }
__device__ int get(const int &from) { return from; }
#define TEN(x) x x x x x x x x x x
__device__ int churn(int x) { TEN(TEN(x = x * 3 + 1; x ^= x >> 3;)) return x; }
struct Holder { int *p; __device__ void set(int value) const { *p = value; } };
"""
HELPERS = """__constant__ int SYMBOL[64] = {1};
__device__ int at_SYMBOL(int i) { return SYMBOL[i & 63]; }
__device__ int next_SYMBOL(int i, int *out) { *out = SYMBOL[0]; return i + 1; }
__device__ int none_SYMBOL(int) { return 0; }
"""
START = """int a = 0, b = 1, c = n, d[2] = {2, 3}, spare[64] = {}, *p = &a; const int *q = spare;
Holder holder{&b}; int (*f)(int) = none_SYMBOL;"""

VARIABLES = ["a", "b", "c", "d[0]", "d[1]", "*p"]
VALUES = ["0", "1", "n", "threadIdx.x", "out[threadIdx.x]", "VAR", "VAR + VAR", "get(VAR)"]
STATEMENTS = [
    *["VAR = VALUE;"] * 3,
    "p = &VAR;",
    "set(&VAR, VALUE);",
    "setThrough(&p, VALUE);",
    "holder.p = &VAR;",
    "holder.set(VALUE);",
    "[&] { VAR = VALUE; }();",
    "VAR = next_SYMBOL(VALUE, &VAR);",
    "q = SYMBOL;",
    "{ const int *r = SYMBOL; *out += r[VAR & 63]; }",
    "f = at_SYMBOL;",
    "*out += q[(VALUE) & 63];",
    "*out += f(VALUE);",
    "*out += at_SYMBOL(VALUE);",
    *["VAR ^= SYMBOL[VAR & 63];", "*out += SYMBOL[VAR & 63];"],
    "*out += VAR ? SYMBOL[1] : 0;",
    "*out += ((const int2 *)&SYMBOL[VAR & 31])->y;",
    "if (VAR) return;",
    "if (VAR) { BODY } else { BODY }",
    "for (int i = 0; i < n; ++i) { BODY if (VAR) break; }",
]


def expand(rng, code, depth):
    while "BODY" in code:
        choices = [each for each in STATEMENTS if depth < 2 or "BODY" not in each]
        chosen = rng.choices(choices, k=rng.randint(1, 3) if depth else rng.randint(3, 8))
        code = code.replace("BODY", expand(rng, "\n".join(chosen), depth + 1), 1)
    for name, choices in (("VALUE", VALUES), ("VAR", VARIABLES)):
        while name in code:
            code = code.replace(name, rng.choice(choices), 1)
    return code


def main():
    rng = random.Random(SEED)
    # Only a costly kernel is sliced.
    kernel = f"""{HELPERS}__global__ void k_SYMBOL(int n, int *out) {{ *out = churn(n) + churn(1); {START}\nBODY }}
void run_SYMBOL(int n, int *out) {{ k_SYMBOL<<<1, 32>>>(n, out); }}\n"""
    kernels = [expand(rng, kernel, 0).replace("SYMBOL", f"c{number}") for number in range(COUNT)]
    with tempfile.TemporaryDirectory() as folder:
        linter.write_project(folder, {"a.cu": PREAMBLE + "".join(kernels)})
        sliced = linter.report(folder, "--no-cache", "--map")
        whole = linter.report(folder, "--no-shortcuts", "--map")
    assert sliced["files"][0]["status"] == "analysed", sliced["files"]
    assert COUNT / 20 < len(whole["findings"]) < COUNT
    for mine, right in zip(sliced["symbols"], whole["symbols"], strict=True):
        assert mine == right, f"{mine}\n{right}\n{kernels[int(mine['name'][1:])]}"
    assert sliced == whole


main()
