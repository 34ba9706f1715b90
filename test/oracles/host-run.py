# RUN: %python %s
"""Dresses known faults and their cures in C++, and compares the findings with what really happens."""

import random
from collections import Counter

from support import batch, forms
from support.programs import MARKED_VALUE, Layer, Recipe, is_run, random_recipe
from support.stories import STORIES

NEVER = ("missed in silence", "false alarm", "not analysed")


def judge(recipe, verdict):
    if verdict.failures:
        return "not analysed"
    expected = STORIES[recipe.story].checks if recipe.is_faulty else []
    if any(finding.check not in expected for finding in verdict.findings):
        return "false alarm"
    if not recipe.is_faulty:
        return "clean with a gap" if verdict.gaps and STORIES[recipe.story].is_provable else "clean"
    if verdict.findings:
        return "found"
    return "missed with a gap" if verdict.gaps else "missed in silence"


def each_form():
    """Every story bare, and every form alone on a fault and on its cure, in one file."""
    stories = ["count lowered", "no wait for the stream"]
    kinds = {"statement": forms.STATEMENTS, "value": forms.VALUES, "decoy": forms.DECOYS}
    for is_faulty in (True, False):
        yield from (Recipe(story, is_faulty) for story in STORIES)
        for kind, names in kinds.items():
            for story in stories:
                steps = [
                    index
                    for index, step in enumerate(STORIES[story].steps)
                    if is_run(step, is_faulty) != (kind == "decoy")
                    and (kind != "value" or MARKED_VALUE.search(step))
                ]
                for name in names if steps else []:
                    yield Recipe(story, is_faulty, tuple(Layer(i, kind, name) for i in steps))


def shrink(failures):
    """Takes layers off each recipe for as long as it fails in the same way."""
    smallest = {}
    while failures:
        trials = [(recipe, simpler) for recipe in failures for simpler in recipe.simpler()]
        verdicts = batch.lint([simpler for _, simpler in trials]) if trials else []
        shrunk = {}
        for (recipe, simpler), verdict in zip(trials, verdicts, strict=True):
            if judge(simpler, verdict) == judge(recipe, failures[recipe]):
                shrunk.setdefault(recipe, (simpler, verdict))
        smallest |= {recipe: failures[recipe] for recipe in failures if recipe not in shrunk}
        failures = dict(shrunk.values())
    return smallest


def main():
    parser = batch.arguments(__doc__, count=40)
    parser.add_argument("--each-form", action="store_true", help="in place of random programs")
    parser.add_argument("--shrink", type=int, default=0, metavar="N", help="the first N failures")
    args = parser.parse_args()
    rng = random.Random(args.seed)
    recipes = [random_recipe(rng, is_faulty=n % 2 == 0) for n in range(args.count)]
    if args.each_form:
        recipes = list(each_form())
    tally, failures = Counter(), {}
    for some in batch.in_batches(recipes):
        for recipe, outcome, verdict in zip(some, batch.run(some), batch.lint(some), strict=True):
            meant = STORIES[recipe.story].outcome if recipe.is_faulty else "right"
            assert outcome == meant, f"the generator is at fault: {outcome} from the {recipe}"
            tally[judge(recipe, verdict)] += 1
            if judge(recipe, verdict) not in ("found", "clean"):
                failures[recipe] = verdict
    if args.shrink:
        failures = shrink(dict(list(failures.items())[: args.shrink]))
    for number, (recipe, verdict) in enumerate(failures.items()):
        print(f"{number}: {judge(recipe, verdict)}: {recipe}")
        for detail in [*verdict.findings, *verdict.gaps, *verdict.failures]:
            print(f"    {detail}")
        if args.keep:
            batch.write(recipe, args.keep.resolve() / str(number))
    print(f"{len(recipes)} programs:", ", ".join(f"{n} {name}" for name, n in tally.most_common()))
    faults = sum(recipe.is_faulty for recipe in recipes)
    assert not any(tally[name] for name in NEVER)
    assert tally["found"] >= 0.98 * faults
    assert tally["clean with a gap"] <= 0.05 * (len(recipes) - faults)


main()
