"""Times commands."""

import os
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass


@dataclass(frozen=True)
class Command:
    words: list[str]
    folder: str | None = None
    # Linters end with 1 when they have something to say.
    statuses: tuple[int, ...] = (0, 1)


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    # The peak of the largest process.
    megabytes: float


def measure(command: Command) -> Cost:
    start = time.perf_counter()
    with tempfile.TemporaryFile() as messages:
        child = subprocess.Popen(
            command.words, cwd=command.folder, stdout=subprocess.DEVNULL, stderr=messages
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        seconds = time.perf_counter() - start
        if child.returncode not in command.statuses:
            messages.seek(0)
            raise SystemExit(f"{' '.join(command.words)} failed:\n{messages.read().decode()}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def measure_all(commands: list[Command], jobs: int) -> Cost:
    start = time.perf_counter()
    with ThreadPoolExecutor(jobs) as pool:
        costs = list(pool.map(measure, commands))
    return Cost(
        time.perf_counter() - start,
        sum(cost.cpu_seconds for cost in costs),
        max(cost.megabytes for cost in costs),
    )


def typical(costs: list[Cost]) -> Cost:
    return Cost(
        statistics.median(cost.seconds for cost in costs),
        statistics.median(cost.cpu_seconds for cost in costs),
        max(cost.megabytes for cost in costs),
    )
