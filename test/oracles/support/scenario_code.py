"""Writes a scenario as CUDA, with its statements dressed in forms of C++."""

import random
import re
from dataclasses import dataclass

from support import forms
from support.programs import Program

SETTING = [
    "__constant__ float table[4];",
    """__global__ void readTable(float *to, int first, int count) {
  for (int i = 0; i < count; ++i) *to += table[first + i];
}""",
    "extern const float one[4], two[4], three[4];",
    "const float one[4] = {1, 1, 1, 1}, two[4] = {2, 2, 2, 2}, three[4] = {3, 3, 3, 3};",
    "extern float mirror[4], *pinned, *out;",
    "float mirror[4] = {4, 4, 4, 4}, *pinned, *out;",
    "extern int input0, input1, device; extern bool flag; extern std::mutex shared;",
    "int input0, input1, device; bool flag; std::mutex shared;",
    "struct Queues { cudaStream_t stream1, stream2, stream3; cudaEvent_t event; };",
    "extern Queues ofFirst, ofSecond, current;",
    "Queues ofFirst, ofSecond, current;",
    """void createQueues() {
  cudaStreamCreate(&current.stream1), cudaStreamCreate(&current.stream2);
  cudaStreamCreateWithFlags(&current.stream3, cudaStreamNonBlocking);
  cudaEventCreate(&current.event);
  if (device) ofSecond = current; else ofFirst = current;
}""",
    """void useDevice(int number) {
  cudaSetDevice(device = number);
  if (number) current = ofSecond; else current = ofFirst;
}""",
    """void work(int number, const float *values, std::mutex *mutex) {
  cudaSetDevice(number);
  if (mutex) mutex->lock();
  cudaMemcpyToSymbol(table, values, sizeof table);
  readTable<<<1, 1>>>(out, 0, 4);
  cudaDeviceSynchronize();
  if (mutex) mutex->unlock();
}""",
]
START = """input0 = atoi(argv[1]), input1 = atoi(argv[2]);
  if (input0 < 1 || input1 < 1) return 2;
  cudaMallocManaged(&out, 4), cudaMallocHost(&pinned, sizeof mirror);
  pinned[0] = pinned[1] = pinned[2] = pinned[3] = 5;
  useDevice(1), createQueues(), useDevice(0), createQueues();"""

# The others run their statement on another thread, or only once in the program.
FORMS = [
    name
    for name, form in forms.STATEMENTS.items()
    if not re.search("thread|async|omp|static|once", "".join(forms.pieces(form)))
]


@dataclass(frozen=True)
class Scenario:
    statements: tuple
    # The seed of the choice of forms; with None, there are none.
    dress: int | None = None
    # As in a Recipe.
    spread: int | None = None
    has_rdc: bool = False
    has_folders: bool = False

    def program(self):
        return ScenarioProgram(self)


def stream_of(number):
    return f"current.stream{number}" if number else "0"


def upload_code(part, source, stream):
    first, count = part
    arguments = f"table, {source} + {first}, {count} * sizeof(float), {first} * sizeof(float)"
    if stream is None:
        return f"cudaMemcpyToSymbol({arguments});"
    return f"cudaMemcpyToSymbolAsync({arguments}, cudaMemcpyHostToDevice, {stream_of(stream)});"


def launch_code(part, stream):
    return f"readTable<<<1, 1, 0, {stream_of(stream)}>>>(out, {part[0]}, {part[1]});"


def graph_code(part, source, stream):
    upload = upload_code(part, source, 3) if source else ""
    return f"""{{ cudaGraph_t graph; cudaGraphExec_t ready;
    cudaStreamBeginCapture(current.stream3, cudaStreamCaptureModeGlobal);
    {upload} {launch_code(part, 3)}
    cudaStreamEndCapture(current.stream3, &graph), cudaGraphInstantiate(&ready, graph);
    cudaGraphLaunch(ready, {stream_of(stream)}); }}"""


def threads_code(lock, first, second):
    locks = {None: ["nullptr"] * 2, "shared": ["&shared"] * 2, "own": ["&mine", "&yours"]}[lock]
    return f"""{{ std::mutex mine, yours;
    std::thread a(work, {first[0]}, {first[1]}, {locks[0]});
    std::thread b(work, {second[0]}, {second[1]}, {locks[1]});
    a.join(), b.join(); }}"""


def test_code(test):
    if test[0] == "flag":
        return "flag" if test[1] else "!flag"
    return f"input{test[1]} {test[2]} {test[3]}"


SIMPLE = {
    "upload": upload_code,
    "launch": launch_code,
    "graph": graph_code,
    "threads": threads_code,
    "device": lambda number: f"useDevice({number});",
    "reset": lambda: "cudaDeviceReset(), createQueues();",
    "wait": lambda: "cudaDeviceSynchronize();",
    "wait for stream": lambda stream: f"cudaStreamSynchronize({stream_of(stream)});",
    "record": lambda stream: f"cudaEventRecord(current.event, {stream_of(stream)});",
    "stream waits": lambda stream: f"cudaStreamWaitEvent({stream_of(stream)}, current.event);",
    "wait for event": lambda: "cudaEventSynchronize(current.event);",
    "write": lambda source, element: f"{source}[{element}] = rand();",
    "set flag": lambda value: f"flag = {int(value)};",
    "exit if": lambda test: f"if ({test_code(test)}) exit(0);",
    "check": lambda: "if (cudaGetLastError() != cudaSuccess) cudaDeviceReset(), exit(1);",
}


class ScenarioProgram(Program):
    def __post_init__(self):
        self.rng = random.Random(self.recipe.dress)
        uses_threads = "threads" in str(self.recipe.statements)
        self.add([piece for piece in SETTING if uses_threads or "void work" not in piece])
        body = self.block(self.recipe.statements, 1)
        self.definitions.append(f"int main(int, char **argv) {{\n  {START}\n{body}}}")

    def block(self, statements, depth):
        return "".join(f"{'  ' * depth}{self.statement(each, depth)}\n" for each in statements)

    def statement(self, statement, depth):
        kind, *details = statement

        def braced(block):
            return f"{{\n{self.block(block, depth + 1)}{'  ' * depth}}}"

        if kind == "if":
            return f"if ({test_code(details[0])}) {braced(details[1])} else {braced(details[2])}"
        if kind == "for":
            trips = "input0" if details[0] == "input" else details[0]
            return f"for (int trip = 0; trip < {trips}; ++trip) {braced(details[1])}"
        code = SIMPLE[kind](*details)
        while self.recipe.dress is not None and self.rng.random() < 0.35:
            code = self.fill(forms.STATEMENTS[self.rng.choice(FORMS)], RUN=code)
        return f"{{ {code} }}" if self.recipe.dress is not None else code
