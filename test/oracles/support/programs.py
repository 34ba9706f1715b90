"""Dresses a story in forms, and spreads the program over files."""

import random
import re
from dataclasses import dataclass, field, replace

from support import forms
from support.stories import SETTING, STORIES

STANDARD = """array csignal cstdio functional future map memory mutex optional span stdexcept string
thread tuple unordered_map utility vector"""
INCLUDES = "".join(f"#include <{name}>\n" for name in STANDARD.split())
PRELUDE = """using Count = int;
using Address = const void *;
extern "C" int omp_get_thread_num();
"""
MARKED_VALUE = re.compile(r"<(\w+)\|([^>]*)>")
FUNCTION = re.compile(r"([^(){};=]+ [&*]?\w+\([^{]*\)) \{")
# nvcc compiles these, and without RDC only in the file of the symbol.
DEVICE_WORDS = re.compile(r"\btable\b|<<<|__global__|readTable")
FILES = ["device.cu", "main.cu", "other.cu", "host.cpp"]


@dataclass(frozen=True)
class Layer:
    step: int
    # "statement", "value", or "decoy" for a form that holds the step without running it.
    kind: str
    form: str


@dataclass(frozen=True)
class Recipe:
    """All that decides a program. The layers of a step are listed from the inside out."""

    story: str
    is_faulty: bool
    layers: tuple[Layer, ...] = ()
    has_rdc: bool = False
    # The seed of the choice of a file for each definition. With None, all are in one.
    spread: int | None = None
    # Statements that go between the steps, with their pieces, as in a form.
    padding: tuple[str, ...] = ()
    # Each file has a folder of its own, so only the names in it tie it to its program.
    has_folders: bool = False

    def __str__(self):
        layers = ", ".join(f"{each.form} ({each.kind} {each.step})" for each in self.layers)
        files = "one file" if self.spread is None else "RDC" if self.has_rdc else "several files"
        return f"{'fault' if self.is_faulty else 'cure'} of '{self.story}', {files}: {layers}"

    def program(self):
        return Program(self)

    def simpler(self):
        """The recipes that are one step simpler."""
        if self.spread is not None:
            yield replace(self, spread=None, has_rdc=False)
        for index in range(len(self.layers)):
            yield replace(self, layers=self.layers[:index] + self.layers[index + 1 :])


def is_run(step, is_faulty):
    return not step.startswith("cure: " if is_faulty else "fault: ")


def random_recipe(rng, is_faulty):
    story = rng.choice(list(STORIES))
    steps = STORIES[story].steps
    layers = []
    for index, step in enumerate(steps):
        if not is_run(step, is_faulty):
            if rng.random() < 0.5:
                continue
            layers.append(Layer(index, "decoy", rng.choice(forms.DECOYS)))
        if MARKED_VALUE.search(step) and rng.random() < 0.6:
            layers.append(Layer(index, "value", rng.choice(list(forms.VALUES))))
        # The step that tells the fault from the cure is dressed most.
        depth = rng.randint(1, 3) if re.match("cure:|fault:", step) else rng.randint(0, 2)
        layers += [Layer(index, "statement", f) for f in rng.sample(list(forms.STATEMENTS), depth)]
    return Recipe(story, is_faulty, tuple(layers), rng.random() < 0.3, rng.getrandbits(32))


@dataclass
class Program:
    recipe: Recipe
    header: list[str] = field(default_factory=list)
    definitions: list[str] = field(default_factory=list)
    names: int = 0
    # Padding has numbers of its own, so that it renames nothing in the story.
    paddings: int = 1000

    def __post_init__(self):
        story = STORIES[self.recipe.story]
        self.add(SETTING + story.pieces)
        body = ["allocate();"]
        for index, step in enumerate(story.steps):
            if self.recipe.padding:
                body.append(self.pad())
            body.append(self.dress(step, [e for e in self.recipe.layers if e.step == index]))
        if self.recipe.padding:
            body.append(self.pad())
        lines = "".join(f"  {statement}\n" for statement in body if statement)
        self.definitions.append(f"int main() {{\n{lines}  return verdict();\n}}")

    def add(self, pieces):
        for piece in pieces:
            if piece.startswith(("struct", "template", "extern")):
                self.header.append(piece)
                continue
            self.definitions.append(piece)
            if signature := FUNCTION.match(piece):
                self.header.append(f"{signature[1]};")

    def pad(self):
        self.paddings += 1
        return self.fill(self.recipe.padding, **{"@": str(self.paddings)})

    def fill(self, form, **slots):
        """Adds the form's pieces to the program, and gives the code that uses them."""
        self.names += "@" not in slots
        slots = {"RUN": "", "SKIP": "", "@": str(self.names)} | slots
        use, *pieces = (
            re.sub("|".join(slots), lambda slot: slots[slot[0]], piece)
            for piece in forms.pieces(form)
        )
        self.add(pieces)
        return use

    def dress_value(self, type_name, value, layers):
        for layer in layers:
            body, *pieces = forms.VALUES[layer.form]
            form = ["pass@(VALUE)", *pieces, f"TYPE pass@(TYPE v) {{ {body} }}"]
            value = self.fill(form, TYPE=type_name, VALUE=value)
        return value

    def dress(self, step, layers):
        if not is_run(step, self.recipe.is_faulty) and all(e.kind != "decoy" for e in layers):
            return ""
        values = [layer for layer in layers if layer.kind == "value"]
        code = re.sub("^(cure|fault): ", "", step)
        code = MARKED_VALUE.sub(lambda mark: self.dress_value(mark[1], mark[2], values), code)
        # On a line of its own, a step can be recognised in whichever file it lands.
        code = f"\n    {code}\n  "
        for layer in layers:
            if layer.kind != "value":
                slot = "SKIP" if layer.kind == "decoy" else "RUN"
                code = self.fill(forms.STATEMENTS[layer.form], **{slot: code})
        return code

    def file_for(self, definition, rng):
        if self.recipe.spread is None:
            return FILES[0]
        if not DEVICE_WORDS.search(definition):
            return rng.choice(FILES)
        return rng.choice(FILES[:-1]) if self.recipe.has_rdc else FILES[0]

    def files(self):
        rng = random.Random(self.recipe.spread)
        units = {}
        up = "../" * self.recipe.has_folders
        start = f'#include <cuda_runtime.h>\n{INCLUDES}#include "{up}program.h"\n'
        for definition in self.definitions:
            name = self.file_for(definition, rng)
            if self.recipe.has_folders:
                name = f"{name.partition('.')[0]}/{name}"
            units[name] = f"{units.get(name, start)}{definition}\n"
        on_device = ["extern __constant__ float table[4];"] if self.recipe.has_rdc else []
        on_device += [line for line in self.header if "__global__" in line]
        on_host = [line for line in self.header if line not in on_device]
        header = [PRELUDE, "#ifdef __CUDACC__", *on_device, "#endif", *on_host, ""]
        return units | {"program.h": "\n".join(header)}

    def in_one_piece(self):
        return "\n".join([PRELUDE, *self.header, *self.definitions, ""])
