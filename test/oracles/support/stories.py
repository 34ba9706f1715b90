"""The faults that a generated program can have, each with its cure.

A story is a list of statements that name only globals. `fault:` and `cure:` mark those that only one
side runs, and `<TYPE|value>` marks a value that can be dressed. The program is right if `out[0]` ends as 4.
"""

from dataclasses import dataclass, field

UPLOAD = "cudaMemcpyToSymbol(table, values, sizeof table);"
UPLOAD_COUNT = "cudaMemcpyToSymbol(table, values, <Count|count> * sizeof(float));"
LAUNCH = "readTable<<<1, 1>>>(out);"


def upload_on(stream, source):
    arguments = f"table, {source}, sizeof table, 0, cudaMemcpyHostToDevice, <cudaStream_t|{stream}>"
    return f"cudaMemcpyToSymbolAsync({arguments});"


def launch_on(stream, answer=0):
    return f"readTable<<<1, 1, 0, {stream}>>>(out + {answer});"


@dataclass
class Story:
    checks: list[str]
    # What the fault does, in the stand-in's words.
    outcome: str
    steps: list[str]
    # Pieces of the program, as in a form.
    pieces: list[str] = field(default_factory=list)
    # False where the cure is a value that only a run can tell, so that a gap is the right answer.
    is_provable: bool = True


def count_story(change, *pieces, is_provable=True):
    """The count is too large, unless `change` runs."""
    steps = ["count = 8;", f"cure: {change}", UPLOAD_COUNT, LAUNCH]
    return Story(["copy-size"], "cudaErrorInvalidValue", steps, list(pieces), is_provable)


def race_story(*between):
    first = [upload_on("first", "values"), launch_on("first")]
    second = [upload_on("second", "values + 4"), launch_on("second", 1)]
    return Story(["upload-race"], "wrong", [*first, *between, *second])


STORIES = {
    "count raised": Story(
        ["copy-size"],
        "cudaErrorInvalidValue",
        ["count = <Count|4>;", "fault: count = <Count|8>;", UPLOAD_COUNT, LAUNCH],
    ),
    "count lowered": count_story("count = <Count|4>;"),
    "count parsed": count_story('std::sscanf("4", "%d", &count);', is_provable=False),
    "count set by a signal": count_story(
        "std::signal(SIGUSR1, onSignal); std::raise(SIGUSR1);",
        "void onSignal(int) { count = 4; }",
        is_provable=False,
    ),
    "inner address": Story(
        ["symbol-argument"],
        "cudaErrorInvalidSymbol",
        [
            "where = <Address|table + 1>;",
            "cure: where = <Address|table>;",
            "cudaMemcpyToSymbol(<Address|where>, values, 4 * sizeof(float));",
            LAUNCH,
        ],
    ),
    "shadow for a kernel": Story(
        ["host-address"],
        "cudaErrorIllegalAddress",
        [
            UPLOAD,
            "where = <Address|table>;",
            "cure: cudaGetSymbolAddress((void **)&where, table);",
            "readThrough<<<1, 1>>>((const float *)<Address|where>, out);",
        ],
        ["__global__ void readThrough(const float *from, float *to) { *to = from[3]; }"],
    ),
    "no upload": Story(["never-uploaded", "upload-order"], "wrong", [f"cure: {UPLOAD}", LAUNCH]),
    "late upload": Story(["upload-order"], "wrong", [f"cure: {UPLOAD}", LAUNCH, UPLOAD]),
    "table of kernels": Story(
        ["upload-order"],
        "wrong",
        [f"cure: {UPLOAD}", "kernels[<Count|1>]<<<1, 1>>>(out);", UPLOAD],
        [
            "__global__ void idle(float *) {}",
            "extern void (*kernels[2])(float *);",
            "void (*kernels[2])(float *) = {idle, readTable};",
        ],
    ),
    "stray reset": Story(
        ["upload-order"], "wrong", [UPLOAD, "fault: cudaDeviceReset(); allocate();", LAUNCH]
    ),
    "no upload after reset": Story(
        ["upload-order"],
        "wrong",
        [UPLOAD, "cudaDeviceReset(); allocate();", f"cure: {UPLOAD}", LAUNCH],
    ),
    "no wait for the stream": race_story("cure: cudaStreamSynchronize(<cudaStream_t|first>);"),
    "no wait for the device": race_story("cure: cudaDeviceSynchronize();"),
    "wait for another stream": race_story(
        "awaited = <cudaStream_t|second>;",
        "cure: awaited = <cudaStream_t|first>;",
        "cudaStreamSynchronize(awaited);",
    ),
    "pinned source reused": Story(
        ["upload-race"],
        "wrong",
        [
            "for (int i = 0; i < 4; ++i) staging[i] = values[i];",
            upload_on("first", "staging"),
            launch_on("first"),
            "cure: cudaStreamSynchronize(<cudaStream_t|first>);",
            "staging[3] = 9;",
        ],
    ),
}

# What every story can use.
SETTING = [
    "__constant__ float table[4];",
    "__global__ void readTable(float *to) { *to = table[3]; }",
    "extern float values[8], *out, *staging;",
    "float values[8] = {1, 2, 3, 4, 5, 6, 7, 8}, *out, *staging;",
    "extern int count;",
    "int count;",
    "extern const void *where;",
    "const void *where;",
    "extern cudaStream_t first, second, awaited;",
    "cudaStream_t first, second, awaited;",
    """void allocate() {
  cudaMalloc(&out, 2 * sizeof(float));
  cudaMallocHost(&staging, 4 * sizeof(float));
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
}""",
    """int verdict() {
  float answer = 0;
  cudaDeviceSynchronize();
  cudaMemcpy(&answer, out, sizeof answer, cudaMemcpyDeviceToHost);
  return answer != 4;
}""",
]
