"""Gives the true verdict on a scenario, by playing every path through it.

Work on the GPU is a node that knows all the nodes that finish before it starts. A launch is wrong
if any order that this leaves open lets it read something else than the program's own order does.
"""

import contextlib
import itertools
from dataclasses import dataclass, field

from support.scenarios import INPUT_VALUES, INPUTS


class ExitError(Exception):
    pass


@dataclass(eq=False)
class Work:
    kind: str
    device: int
    # The number of resets that its device has had.
    epoch: int
    after: frozenset
    elements: range = range(0)
    # For an upload: what the program means each element to get, and what else it may get.
    meant: dict = field(default_factory=dict)
    late: dict = field(default_factory=dict)
    source: str = ""
    # For a launch: for each element, the statements that have changed its source since the upload.
    changes: dict = field(default_factory=dict)


class Play:
    def __init__(self, inputs):
        self.inputs = inputs
        self.flag = False
        self.device = 0
        self.epochs = [0, 0]
        self.work = []
        self.host = frozenset()
        self.streams = {}
        self.events = {}
        self.memory = {"mirror": ["mirror"] * 4, "pinned": ["pinned"] * 4}
        self.changes = {}
        # The writes so far, and those that an upload to each device has followed.
        self.writes = set()
        self.refreshed = set()
        self.faults = set()

    def holds(self, test):
        if test[0] == "flag":
            return self.flag == test[1]
        value, bound = self.inputs[test[1]], test[3]
        return {">": value > bound, "==": value == bound, "!=": value != bound}[test[2]]

    def enqueue(self, kind, stream, part=(0, 0), also=frozenset()):
        neighbours = {0: (0, 1, 2), 1: (0, 1), 2: (0, 2), 3: (3,)}[stream]
        after = self.host.union(also, *(self.streams.get((self.device, s), ()) for s in neighbours))
        elements = range(part[0], part[0] + part[1])
        work = Work(kind, self.device, self.epochs[self.device], after, elements)
        self.work.append(work)
        self.streams[self.device, stream] = after | {work}
        return work

    def wait_for_device(self):
        self.host = self.host.union(*(v for k, v in self.streams.items() if k[0] == self.device))

    def upload(self, part, source, stream):
        work = self.enqueue("upload", stream or 0, part)
        work.source = source
        work.meant = {i: self.memory.get(source, [source] * 4)[i] for i in work.elements}
        self.refreshed |= {(write, self.device) for write in self.writes}
        if stream is None:
            self.host |= work.after | {work}

    def launch(self, part, stream):
        work = self.enqueue("launch", stream, part)
        for element in work.elements:
            uploads = self.uploads_for(work, element)
            if uploads:
                work.changes[element] = set(self.changes.get((uploads[-1], element), ()))

    def write(self, place, source, element):
        self.memory[source][element] = (place, len(self.work), len(self.changes))
        self.writes.add(place)
        for work in self.work:
            if work.source != source or element not in work.elements:
                continue
            if source == "pinned" and work not in self.host:
                work.late[element] = self.memory[source][element]
            else:
                self.changes.setdefault((work, element), set()).add(place)

    def threads(self, lock, *workers):
        outer = self.device
        if lock != "shared" and workers[0][0] == workers[1][0] and workers[0][1] != workers[1][1]:
            self.faults.add("race")
        start, waits = self.host, []
        for self.device, source in workers:
            self.host = start
            self.upload((0, 4), source, None)
            self.launch((0, 4), 0)
            self.wait_for_device()
            waits.append(self.host)
        self.host = start.union(*waits)
        self.device = outer

    def run(self, block, place=()):
        for index, (kind, *details) in enumerate(block):
            self.step((*place, index), kind, details)

    def step(self, place, kind, details):
        if kind in ("upload", "launch", "threads"):
            getattr(self, kind)(*details)
        elif kind == "write":
            self.write(place, *details)
        elif kind == "graph":
            part, source, stream = details
            if source:
                self.upload(part, source, stream)
            self.launch(part, stream)
        elif kind == "if":
            self.run(details[1 if self.holds(details[0]) else 2], (*place, self.holds(details[0])))
        elif kind == "for":
            for _ in range(self.inputs[0] if details[0] == "input" else details[0]):
                self.run(details[1], place)
        elif kind == "exit if" and self.holds(details[0]):
            raise ExitError
        elif kind == "set flag":
            self.flag = details[0]
        elif kind == "device":
            self.device = details[0]
        else:
            self.synchronise(kind, details)

    def synchronise(self, kind, details):
        event = self.events.get(self.device, frozenset())
        if kind in ("wait", "reset"):
            self.wait_for_device()
            self.epochs[self.device] += kind == "reset"
        elif kind == "wait for stream":
            work = self.enqueue("wait", details[0])
            self.host |= work.after
        elif kind == "record":
            self.events[self.device] = self.enqueue("record", details[0]).after
        elif kind == "stream waits":
            self.enqueue("wait", details[0], also=event)
        elif kind == "wait for event":
            self.host |= event

    def uploads_for(self, launch, element):
        return [
            work
            for work in self.work
            if work.kind == "upload"
            and (work.device, work.epoch) == (launch.device, launch.epoch)
            and element in work.elements
        ]

    def judge_read(self, launch, element):
        uploads = self.uploads_for(launch, element)
        earlier = [work for work in uploads if self.work.index(work) < self.work.index(launch)]
        if not earlier:
            self.faults.add("unset")
            return
        finished = [work for work in uploads if work in launch.after]
        seen = set() if finished else {"zero"}
        for work in uploads:
            if launch not in work.after and not any(work in other.after for other in finished):
                seen |= {work.meant[element], work.late.get(element, work.meant[element])}
        if seen != {earlier[-1].meant[element]}:
            self.faults.add("race")


def faults_of(scenario):
    """Some of "unset", "race" and "stale"; or None if no path launches a kernel."""
    plays = [Play(inputs) for inputs in itertools.product(INPUT_VALUES, repeat=INPUTS)]
    stale = set()
    for play in plays:
        with contextlib.suppress(ExitError):
            play.run(scenario)
        for launch in (work for work in play.work if work.kind == "launch"):
            for element in launch.elements:
                play.judge_read(launch, element)
                stale |= {(write, launch.device) for write in launch.changes.get(element, ())}
    if not any(work.kind == "launch" for play in plays for work in play.work):
        return None
    # A change that an upload can follow is the program's way of preparing that upload.
    stale -= set().union(*(play.refreshed for play in plays))
    return set().union(*(play.faults for play in plays)) | ({"stale"} if stale else set())
