# RUN: %python %s
"""Compares the linter's verdict on random sequences of GPU calls with the result of playing them.

Half of the programs are correct. Each of the others is a correct one with one statement deleted or
moved, so that faults and their look-alikes stay close.
"""

import random
from collections import Counter

from support import batch
from support.player import faults_of
from support.scenario_code import Scenario
from support.scenarios import Generator, mutations


def correct_statements(rng):
    while True:
        generator = Generator(rng)
        # Without this inner loop, the features that are easily got right would prevail.
        for _ in range(200):
            if faults_of(statements := generator.program()) == set():
                return statements


def faulty_statements(rng):
    while True:
        faulty = [each for each in mutations(correct_statements(rng)) if faults_of(each)]
        if faulty:
            return rng.choice(faulty)


def random_scenario(rng, is_faulty):
    statements = faulty_statements(rng) if is_faulty else correct_statements(rng)
    if rng.random() < 0.5:
        return Scenario(statements)
    spread = rng.getrandbits(32) if rng.random() < 0.3 else None
    return Scenario(statements, rng.getrandbits(32), spread, rng.random() < 0.3)


def outcome_of(scenario, verdict):
    if verdict.failures:
        return "not analysed"
    if faults_of(scenario.statements):
        if verdict.findings:
            return "found"
        return "missed with a gap" if verdict.gaps else "called fully checked"
    if verdict.findings:
        return "false alarm"
    return "clean with a gap" if verdict.gaps else "clean"


def main():
    args = batch.arguments(__doc__, count=60).parse_args()
    rng = random.Random(args.seed)
    scenarios = [random_scenario(rng, is_faulty=n % 2 == 0) for n in range(args.count)]
    tally = Counter()
    for some in batch.in_batches(scenarios):
        for scenario, verdict in zip(some, batch.lint(some), strict=True):
            outcome = outcome_of(scenario, verdict)
            tally[outcome] += 1
            if outcome in ("found", "clean"):
                continue
            number = tally.total()
            print(f"{number}: {outcome}: {faults_of(scenario.statements)} in {scenario}")
            for detail in [*verdict.findings, *verdict.gaps, *verdict.failures]:
                print(f"    {detail}")
            if args.keep:
                batch.write(scenario, args.keep.resolve() / str(number))
    print(f"{args.count} programs:", ", ".join(f"{n} {name}" for name, n in tally.most_common()))
    assert not tally["called fully checked"] + tally["false alarm"] + tally["not analysed"]
    assert tally["missed with a gap"] <= 0.01 * args.count / 2
    assert tally["clean with a gap"] <= 0.02 * args.count / 2


main()
