"""Mistakes that `--fix` may mend, and the forms of code in which they can stand.

Every program means to give its kernel the values 1, 2, 3 and 4, and checks that it got them.
`@` becomes a number that makes names unique, TABLE the symbol and REAL its element type.
"""

import re
from dataclasses import dataclass

UPLOAD = "cudaMemcpyToSymbol(TABLE, values, sizeof TABLE);"
FIRST = "cudaMemcpyToSymbol(TABLE, values, sizeof(REAL));"
VECTOR = "std::vector<REAL> vector(values, values + 4);"
LAUNCH = "read@<<<1, 1>>>(out);"


@dataclass(frozen=True)
class Mistake:
    # An expression.
    call: str
    before: str = ""
    after: str = LAUNCH
    # Lines above the functions.
    top: str = ""
    # Whether the call runs for i = 0, 1, 2 and 3.
    loops: bool = False


def upload(arguments, before="", **more):
    return Mistake(f"cudaMemcpyToSymbol({arguments})", before, **more)


def launch(argument, before=""):
    return Mistake(f"through@<<<1, 1>>>({argument}, out)", f"{UPLOAD} {before}", after="")


def allocation(call):
    """The kernel reads through a constant pointer, which the host allocates but does not publish."""
    after = "cudaMemcpy(pointer@, values, sizeof values, cudaMemcpyHostToDevice); follow@<<<1, 1>>>(out);"
    top = "__constant__ REAL *pointer@;\n__global__ void follow@(REAL *out) { for (int i = 0; i < 4; ++i) out[i] = pointer@ ? pointer@[i] : 0; }"
    return Mistake(call, after=after, top=top)


MISTAKES = {
    "address": upload("&TABLE, values, sizeof values"),
    "address in parentheses": upload("&(TABLE), values, sizeof values"),
    "address of the first": upload("&TABLE[0], values, sizeof values"),
    "cast": upload("(void *)TABLE, values, sizeof values"),
    "string": upload('"table@", values, sizeof values'),
    "split string": upload('"tab" "le@", values, sizeof values'),
    "string and a local": upload('"table@", table@, sizeof values', "const REAL *table@ = values;"),
    "later element": upload("TABLE[1], values + 1, 3 * sizeof(REAL)", FIRST),
    "later address": upload("TABLE + 1, values + 1, 3 * sizeof(REAL)", FIRST),
    "element and offset": upload(
        "TABLE[1], values + 2, 2 * sizeof(REAL), sizeof(REAL)",
        "cudaMemcpyToSymbol(TABLE, values, 2 * sizeof(REAL));",
    ),
    "element by a macro": upload(
        "TABLE[START@], values + 1, 3 * sizeof(REAL)", FIRST, top="#define START@ 3 - 2"
    ),
    "element by the build": upload(
        "TABLE[START@], values + START@, (4 - START@) * sizeof(REAL)",
        "cudaMemcpyToSymbol(TABLE, values, START@ * sizeof(REAL));",
        top="#ifdef DOUBLE\n#define START@ 2\n#else\n#define START@ 1\n#endif",
    ),
    "element with a side effect": upload(
        "TABLE[at++], values + 1, 3 * sizeof(REAL)",
        f"int at = 1; {FIRST}",
        after=f"if (at >= 2) {LAUNCH}",
    ),
    "loop index": upload("TABLE[i], values + i, sizeof(REAL)", loops=True),
    "loop index, reversed": upload("TABLE[3 - i], &values[3 - i], sizeof(REAL)", loops=True),
    "loop pointer": upload("TABLE + i, values + i, sizeof(REAL)", loops=True),
    "count": upload("TABLE, values, 4"),
    "count by a macro": upload("TABLE, values, COUNT@", top="#define COUNT@ 2 + 2"),
    "count by a shift": upload("TABLE, values, 1 << 2"),
    "count by a choice": upload("TABLE, values, out ? 4 : 4"),
    "count by size()": upload("TABLE, vector.data(), vector.size()", VECTOR),
    "count by std::size": upload("TABLE, values, std::size(values)"),
    "count by a quotient": upload("TABLE, values, sizeof values / sizeof *values"),
    "size of a pointer": upload("TABLE, from, sizeof from", "const REAL *from = values;"),
    "size of a vector": upload("TABLE, vector.data(), sizeof vector", VECTOR),
    "vector": upload("TABLE, &vector, sizeof values", VECTOR),
    "vector behind a pointer": upload(
        "TABLE, &*at, sizeof values", f"{VECTOR} std::vector<REAL> *at = &vector;"
    ),
    "pointer to a vector": upload(
        "TABLE, at, sizeof values", f"{VECTOR} std::vector<REAL> *at = &vector;"
    ),
    "vector of vectors": upload(
        "TABLE, &rows, sizeof values", "std::vector<std::vector<REAL>> rows{{1, 2}, {3, 4}};"
    ),
    "vector of bool": upload("TABLE, &bits, sizeof values", "std::vector<bool> bits(256);"),
    "unique_ptr": upload(
        "TABLE, &owner, sizeof values", "std::unique_ptr<REAL[]> owner(new REAL[4]{1, 2, 3, 4});"
    ),
    "shared_ptr": upload(
        "TABLE, &owner, sizeof values", "std::shared_ptr<REAL[]> owner(new REAL[4]{1, 2, 3, 4});"
    ),
    "pointer": upload("TABLE, &from, sizeof values", "const REAL *from = values;"),
    "kind as offset": upload("TABLE, values, sizeof values, cudaMemcpyHostToDevice"),
    "kind by a macro": upload(
        "TABLE, values, sizeof values, UP@", top="#define UP@ cudaMemcpyHostToDevice"
    ),
    "direction": upload("TABLE, values, sizeof values, 0, cudaMemcpyDeviceToHost"),
    "plain copy": Mistake("cudaMemcpy(TABLE, values, sizeof values, cudaMemcpyHostToDevice)"),
    "plain copy to an address": Mistake(
        "cudaMemcpy(&TABLE, values, sizeof values, cudaMemcpyHostToDevice)"
    ),
    "plain copy to the middle": Mistake(
        "cudaMemcpy(TABLE + 1, values + 1, 3 * sizeof(REAL), cudaMemcpyHostToDevice)", FIRST
    ),
    "plain copy in a loop": Mistake(
        "cudaMemcpy(&TABLE[i], values + i, sizeof(REAL), cudaMemcpyHostToDevice)", loops=True
    ),
    "memcpy": Mistake("memcpy(TABLE, values, sizeof values)"),
    "kernel argument": launch("TABLE"),
    "kernel argument, first element": launch("&TABLE[0]"),
    "kernel argument by a local": launch("from", "const REAL *from = TABLE;"),
    "kernel argument, name taken": launch("TABLE", "int table@OnDevice = 0;"),
    "allocation": allocation("cudaMalloc(&pointer@, sizeof values)"),
    "allocation with a cast": allocation("cudaMalloc((void **)&pointer@, sizeof values)"),
}

# The statement in which CALL stands, and any lines above the functions.
CONTEXTS = {
    "plain": ("CALL;", ""),
    "if": ("if (out)\n    CALL;", ""),
    "else": ("if (!out) return 1; else CALL;", ""),
    "if before else": ("if (out) CALL; else return 1;", ""),
    "loop": ("for (int trip = 0; trip < 2; ++trip) CALL;", ""),
    "do": ("do CALL; while (false);", ""),
    "case": (
        "switch (mode@) {\n  case 0:\n    CALL;\n    break;\n  case 1:\n    return 1;\n  }",
        "int mode@;",
    ),
    "crossed by goto": ("if (!out) goto past;\n  CALL;\n  past:;", ""),
    "label": ("goto here;\n  here: CALL;", ""),
    "comma": ("CALL, ++mode@;", "int mode@;"),
    "twice on a line": ("CALL; CALL;", ""),
    "after a pragma": ("\n#pragma omp critical\n  CALL;", ""),
    "after an unroll": ("\n#pragma unroll\n  for (int trip = 0; trip < 1; ++trip)\n    CALL;", ""),
    "in a conditional": ("\n#ifndef NEVER\n  CALL;\n#endif\n", ""),
    "before a comment": ("CALL; // the table", ""),
    "macro's argument": ("RUN@(CALL);", "#define RUN@(call) do { call; } while (false)"),
    "macro's body": ("STEP@;", "#define STEP@ CALL"),
    "lambda": ("[&] { CALL; }();", ""),
    "lambda's result": ("[&] { return CALL; }();", ""),
    "try": ("try { CALL; } catch (...) { return 1; }", ""),
}

# How the symbol is declared, and how the code then names it.
PLACES = {
    "global": ("__constant__ REAL table@[4];", "table@"),
    "static": ("static __constant__ REAL table@[4];", "table@"),
    "namespace": ("namespace gpu@ { __constant__ REAL table@[4]; }", "gpu@::table@"),
    "anonymous": ("namespace { __constant__ REAL table@[4]; }", "table@"),
    "nested": ("namespace gpu@ { namespace { __constant__ REAL table@[4]; } }", "gpu@::table@"),
    "inline": ("inline namespace v@ { __constant__ REAL table@[4]; }", "table@"),
}

# The element's type. `real` is double in the build with -DDOUBLE; `T` is a template's parameter.
TYPES = ["float", "double", "real", "T"]

HEADER = """#pragma once
#include <cstring>
#include <memory>
#include <vector>
#ifdef DOUBLE
typedef double real;
#else
typedef float real;
#endif
"""

PROGRAM = """#include "real.h"
{declaration}
__global__ void read@(REAL *out) {{ for (int i = 0; i < 4; ++i) out[i] = TABLE[i]; }}
__global__ void through@(const REAL *from, REAL *out) {{ for (int i = 0; i < 4; ++i) out[i] = from[i]; }}
{top}
"""
FUNCTION = """{template}int work@() {{
  REAL values[4] = {{1, 2, 3, 4}}, got[4] = {{}}, *out;
  cudaMalloc(&out, sizeof values);
  {before}
  {statement}
  {after}
  cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
  return memcmp(got, values, sizeof got) != 0;
}}
int run@() {{ return work@{arguments}(); }}
"""


@dataclass(frozen=True)
class Case:
    mistake: str
    context: str = "plain"
    place: str = "global"
    element: str = "float"

    def source(self, number):
        mistake = MISTAKES[self.mistake]
        statement, top = CONTEXTS[self.context]
        declaration, table = PLACES[self.place]
        if self.mistake == "string and a local" and table == "table@":
            table = "::table@"
        if mistake.loops:
            statement = f"for (int i = 0; i < 4; ++i) {{\n  {statement}\n  }}"
        is_template = self.element == "T"
        function = FUNCTION.format(
            template="template <class T> " * is_template,
            arguments="<real>" * is_template,
            before=mistake.before,
            statement=statement,
            after=mistake.after,
        )
        above = PROGRAM.format(declaration=declaration, top=f"{mistake.top}\n{top}")
        above = above.replace("REAL", "real" if is_template else self.element)
        slots = {"TABLE": table, "REAL": self.element}
        source = (above + function).replace("CALL", mistake.call)
        return re.sub("TABLE|REAL", lambda slot: slots[slot[0]], source).replace("@", str(number))
