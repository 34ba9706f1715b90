# RUN: %python %s
"""Changes that must change no finding: of a function's file, of unrelated work, and of options."""

import random
from dataclasses import replace

from support import batch
from support.programs import random_recipe
from support.stories import STORIES

# Work on the CPU that touches nothing of a story's, as a form.
CPU_WORK = [
    (
        "for (int i@ = 0; i@ < 50; ++i@) relax@(1000);",
        "double relax@(int n) { double sum = 0; for (int i = 0; i < n; ++i) for (int j = 0; j < n; ++j) sum += i * j; return sum; }",
    ),
    ("{ int n@ = 27; odd@: n@ = n@ % 2 ? 3 * n@ + 1 : n@ / 2; if (n@ != 1) goto odd@; }",),
    ('std::printf("%d\\n", omp_get_thread_num());',),
    (
        'std::printf("%ld\\n", fibonacci@(30));',
        "long fibonacci@(int n) { return n < 2 ? n : fibonacci@(n - 1) + fibonacci@(n - 2); }",
    ),
    (
        "tally@();",
        "void tally@() { std::map<std::string, int> seen; for (int i = 0; i < 5000; ++i) ++seen[std::to_string(i % 97)]; }",
    ),
    (
        'if (std::FILE *log@ = std::fopen("log", "a")) { std::fputs("step", log@); std::fclose(log@); }',
    ),
    ("{ std::vector<double> grid@(1 << 16); for (double &cell@ : grid@) cell@ = cell@ / 2 + 1; }",),
]


def findings(recipes, *options, only=None):
    verdicts = batch.lint(recipes, *options)
    assert not any(each.failures for each in verdicts), [each.failures for each in verdicts]
    return [sorted(f for f in each.findings if not only or f.check in only) for each in verdicts]


def main():
    parser = batch.arguments(__doc__, count=8)
    parser.add_argument("--slow-share", type=int, default=4, help="--no-shortcuts gets one in N")
    args = parser.parse_args()
    rng = random.Random(args.seed)
    recipes = [random_recipe(rng, is_faulty=n % 4 != 3) for n in range(args.count)]
    # Without the checks that no story is about.
    checks = sorted({check for story in STORIES.values() for check in story.checks})
    few = f"--checks=-*,{','.join(checks)}"
    differences = found = 0
    for some in batch.in_batches(recipes):
        usual = findings(some)
        found += sum(map(bool, usual))
        changes = {
            "in one file": ([replace(r, spread=None) for r in some], []),
            "in other files": ([replace(r, spread=r.spread + 1) for r in some], []),
            "in other folders": ([replace(r, has_folders=True) for r in some], []),
            "with CPU work": ([replace(r, padding=rng.choice(CPU_WORK)) for r in some], []),
            "with fewer checks": (some, [few]),
            "with all checks": (some, ["--checks=*"]),
            "without shortcuts": (some[: len(some) // args.slow_share], ["--no-shortcuts"]),
        }
        for change, (changed, options) in changes.items():
            only = checks if change.endswith("checks") else None
            results = findings(changed, *options, only=only)
            for recipe, other, before, after in zip(some, changed, usual, results, strict=False):
                # The batch's programs use the same names, so folders make each link a guess.
                if change == "in other folders":
                    before, after = ([replace(f, severity="") for f in x] for x in (before, after))
                if after != [f for f in before if not only or f.check in only]:
                    print(f"{differences}: differs {change}: {recipe}\n    {before}\n    {after}")
                    if args.keep:
                        batch.write(recipe, args.keep.resolve() / f"{differences}/before")
                        batch.write(other, args.keep.resolve() / f"{differences}/after")
                    differences += 1
    print(f"{len(recipes)} programs, {found} with findings: {differences} differences")
    assert found >= len(recipes) / 2 and not differences


main()
