# RUN: %python %s
"""Right and wrong uses inside random layers of casts, locals, fields, templates and calls."""

import os
import random
import tempfile

import linter

SEED = int(os.environ.get("CUCONST_SEED", "1"))
COUNT = 300

# What is passed along, the call that gets it as `p`, and the check that must fire.
USES = [
    ("SYMBOL", "cudaMemcpyToSymbol(p, onHost, 16)", None),
    ("&SYMBOL[0]", "cudaMemcpyToSymbol(p, onHost, 4)", None),
    ("SYMBOL + 1", "cudaMemcpyToSymbol(p, onHost, 4)", "symbol-argument"),
    ("SYMBOL", "cudaMemcpyToSymbol(p, onHost, 20)", "copy-size"),
    ("SYMBOL", "cudaMemcpyToSymbol(p, onHost, 4, 0, cudaMemcpyDeviceToHost)", "copy-kind"),
    ('"SYMBOL"', "cudaMemcpyToSymbol(p, onHost, 4)", "string-symbol"),
    ("onHost", "cudaMemcpyToSymbol(p, onHost, 4)", "not-a-symbol"),
    ("SYMBOL", "kernel<<<1, 1>>>(p)", "host-address"),
    ("addressOf(SYMBOL)", "kernel<<<1, 1>>>(p)", None),
    ("onHost", "cudaMemcpyToSymbol(SYMBOL, p, 16)", None),
    ("doubles", "cudaMemcpyToSymbol(SYMBOL, p, 16)", "copy-type"),
]

# Each turns the `const void *p` that it has into another, for the code in NEXT.
LAYERS = [
    "{ const void *q = p; { const void *p = q; NEXT } }",
    "{ const char *q = static_cast<const char *>(p); { const void *p = q; NEXT } }",
    "{ auto q = reinterpret_cast<unsigned long>(p); { const void *p = (void *)q; NEXT } }",
    "{ const void *const &q = p; { const void *p = q; NEXT } }",
    "{ const void **q = &p; { const void *p = *q; NEXT } }",
    "{ Box<const void *> box{0, p}; { const void *p = box.held; NEXT } }",
    "{ Box<const void *> a; a.set(p); auto b = a; { const void *p = b.get(); NEXT } }",
    "{ const void *list[2] = {nullptr, p}; { const void *p = list[1]; NEXT } }",
    "{ const void *q = same(p); { const void *p = q; NEXT } }",
    "{ const void *q = nullptr; assign(q, p); { const void *p = q; NEXT } }",
    "{ const void *q = flag ? p : same(p); { const void *p = q; NEXT } }",
    "if (flag) { NEXT }",
    "for (int i = 0; i < flag; ++i) { NEXT }",
    "[&] { NEXT }();",
    "[=](const void *p) { NEXT }(p);",
    "apply([=](auto q) { const void *p = q; NEXT }, p);",
    "{ struct Functor { const void *q; void operator()(int flag) { auto p = q; NEXT } }; Functor{p}(flag); }",
]

PREAMBLE = """template <class T> struct Box {
  int before; T held;
  void set(T value) { held = value; }
  T get() const { return held; }
};
template <class T> T same(T value) { return value; }
template <class T> void assign(T &to, T from) { to = from; }
template <class F> void apply(F function, const void *p) { function(p); }
template <class T> void *addressOf(T &symbol) { void *p; cudaGetSymbolAddress(&p, symbol); return p; }
__global__ void kernel(const void *p) { printf("%d", *(const int *)p); }
float onHost[8];
double doubles[4];
"""


def main():
    rng = random.Random(SEED)
    cases = []
    for number in range(COUNT):
        start, call, check = rng.choice(USES)
        code = f"{call};"
        for layer in rng.choices(LAYERS, k=rng.randint(1, 5)):
            code = layer.replace("NEXT", code)
        code = f"__constant__ float SYMBOL[4]; void case{number}(int flag) {{ const void *p = {start}; {code} }}"
        cases.append((code.replace("SYMBOL", f"c{number}"), check))
    with tempfile.TemporaryDirectory() as folder:
        linter.write_project(folder, {"a.cu": PREAMBLE + "\n".join(code for code, _ in cases)})
        report = linter.report(folder, "--no-cache")
    assert report["files"][0]["status"] == "analysed", report["files"]
    found = {}
    for finding in report["findings"]:
        found.setdefault(finding["line"], []).append(finding["check"])
    wrong = [
        f"{verdict} for {check}: {code}"
        for line, (code, check) in enumerate(cases, PREAMBLE.count("\n") + 1)
        if (verdict := found.pop(line, [])) != ([check] if check else [])
    ]
    assert not wrong and not found, "\n".join([str(found), *wrong])


main()
