"""Random programs over the GPU calls themselves, as trees of statements.

A statement is a tuple whose first item is its kind. All act on one symbol, `float table[4]`. A part
of it is a pair (first element, count). Stream 0 is the default stream, 1 and 2 are blocking streams
and 3 is a non-blocking one, each of the current device.
"""

PARTS = [(0, 4)] * 5 + [(0, 2), (2, 2), (0, 1), (3, 1)]
INPUTS = 2
# The values that each input takes. Tests compare with 1 and 2, and loops make that many trips.
INPUT_VALUES = (1, 2, 3)
BLOCKS = {"if": (2, 3), "for": (2,)}


def random_test(rng):
    if rng.random() < 0.25:
        return ("flag", rng.random() < 0.5)
    return ("input", rng.randrange(INPUTS), rng.choice([">", "==", "!="]), rng.choice([1, 2]))


class Generator:
    """Each program uses only a few features, so that it is short and they meet each other."""

    def __init__(self, rng):
        self.rng = rng
        features = ["devices", "resets", "streams", "streams", "events", "graphs", "threads"]
        features += ["mirror", "pinned", "branches", "branches", "loops", "exits", "parts"]
        self.features = set(rng.sample(features, rng.randint(2, 5)))
        if self.features & {"events", "pinned", "graphs"}:
            self.features.add("streams")

    def stream(self):
        return self.rng.randrange(4) if "streams" in self.features else 0

    def part(self):
        return self.rng.choice(PARTS) if "parts" in self.features else (0, 4)

    def upload(self):
        sources = ["one", "two", "three", *sorted(self.features & {"mirror", "pinned"}) * 2]
        stream = self.stream() if self.rng.random() < 0.7 else None
        return ("upload", self.part(), self.rng.choice(sources), stream)

    def launch(self):
        return ("launch", self.part(), self.stream())

    def threads(self):
        rng = self.rng
        lock = rng.choice([None, "shared", "shared", "own"])
        workers = [
            (rng.randrange(2) if "devices" in self.features else 0, rng.choice(["one", "two"]))
            for _ in range(2)
        ]
        return ("threads", lock, *workers)

    def statement(self, depth):
        rng = self.rng
        nested = depth < 2
        makers = {
            "devices": [lambda: ("device", rng.randrange(2))] * 2,
            "resets": [lambda: ("reset",)],
            "streams": [lambda: ("wait",), lambda: ("wait for stream", self.stream())],
            "events": [
                lambda: ("record", self.stream()),
                lambda: ("stream waits", self.stream()),
                lambda: ("wait for event",),
            ],
            "graphs": [lambda: ("graph", self.part(), rng.choice([None, "one"]), self.stream())],
            "threads": [self.threads],
            "mirror": [lambda: ("write", "mirror", rng.randrange(4))],
            "pinned": [lambda: ("write", "pinned", rng.randrange(4))],
            "branches": [
                lambda: ("if", random_test(rng), self.block(depth), self.block(depth, 0)),
                lambda: ("if", random_test(rng), self.block(depth), ()),
                lambda: ("set flag", rng.random() < 0.7),
            ]
            * nested,
            "loops": [lambda: ("for", rng.choice([2, "input"]), self.block(depth))] * nested,
            "exits": [lambda: ("exit if", random_test(rng)), lambda: ("check",)],
        }
        chosen = [maker for name in sorted(self.features) for maker in makers.get(name, [])]
        return rng.choice([self.upload, self.upload, self.launch, self.launch, *chosen])()

    def block(self, depth, fewest=1):
        return tuple(self.statement(depth + 1) for _ in range(self.rng.randint(fewest, 3)))

    def program(self):
        return tuple(self.statement(0) for _ in range(self.rng.randint(4, 9)))


def mutations(block):
    """The blocks that lack one statement, or have two neighbours swapped, at any depth."""
    for index, statement in enumerate(block):
        before, after = block[:index], block[index + 1 :]
        yield before + after
        if after:
            yield (*before, after[0], statement, *after[1:])
        for slot in BLOCKS.get(statement[0], ()):
            for inner in mutations(statement[slot]):
                yield (*before, (*statement[:slot], inner, *statement[slot + 1 :]), *after)
