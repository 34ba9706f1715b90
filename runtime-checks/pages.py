"""pages.py LINTER [--check]: writes the parts of the manual that come from the lessons."""

import json
import re
import sys
from pathlib import Path
from typing import Any

import tidy
from gpu import run
from lessons import HERE, all_lessons, read_record
from recordings import observed_checks, read_recordings

ROOT = HERE.parent
TOOLS = ["nvcc", "return codes", "compute-sanitizer", "clang-tidy"]


def with_part(path: Path, name: str, part: str) -> str:
    """The file, with new text between its two marks of that name."""
    marks = re.compile(rf"(<!-- {name} -->\n).*?(<!-- end -->)", re.DOTALL)
    text, count = marks.subn(lambda match: match[1] + part + match[2], path.read_text())
    if count != 1:
        raise SystemExit(f"{path} lacks the mark <!-- {name} -->")
    return text


def other_tools(record: dict[str, Any], tidied: dict[str, Any], linter: Path) -> tuple[str, str]:
    """A table, and a sentence with its totals."""
    table = f"| Lesson | Outcome | {' | '.join(TOOLS)} | `--run` |\n{'|---' * (len(TOOLS) + 3)}|\n"
    recordings = read_recordings()
    rows = []
    for lesson in all_lessons():
        entry = record["lessons"][lesson.name]
        seen = entry.get("revealed by", {}) | {"clang-tidy": tidied[lesson.name]["only on bad.cu"]}
        cells = " | ".join("not run" if t not in seen else "yes" if seen[t] else "" for t in TOOLS)
        lines = recordings.get(f"{lesson.name}/bad")
        is_observed = lines and observed_checks(lesson.bad, lines, linter)
        cells += " | " + ("not run" if not lines else "yes" if is_observed else "")
        outcome = lesson.bad.declared("Outcome:") if "revealed by" in entry else "not run"
        table += f"| [{lesson.name}](checks/{lesson.check}.md) | {outcome} | {cells} |\n"
        if "revealed by" in entry:
            rows.append([bool(seen[tool]) for tool in TOOLS])
    nvcc, codes, sanitizer, clang = map(sum, zip(*rows, strict=True))
    return table, (
        f"Of the {len(rows)} faulty lessons that ran, `nvcc -Xcompiler -Wall` objects to {nvcc}, "
        f"return codes reveal {codes},\ncompute-sanitizer {sanitizer} and clang-tidy {clang}. "
        f"None of the four reveals the other {sum(not any(row) for row in rows)}.\n"
    )


def plot(times: dict[str, list[float]]) -> str:
    top = int(max(times["constant"])) + 1

    def x(ways: int) -> float:
        return 50 + ways * 16

    def y(milliseconds: float) -> float:
        return round(260 - 240 * milliseconds / top, 1)

    parts = ['<rect width="600" height="310" fill="white"/>']
    for tick in range(top + 1):
        parts.append(f'<path d="M50 {y(tick)}H570" stroke="#ddd"/>')
        parts.append(f'<text x="44" y="{y(tick) + 4}" text-anchor="end">{tick} ms</text>')
    for ways in (1, 4, 8, 16, 24, 32):
        parts.append(f'<text x="{x(ways)}" y="278" text-anchor="middle">{ways}</text>')
    parts.append(
        '<text x="310" y="300" text-anchor="middle">ways: distinct addresses in a warp</text>'
    )
    for memory, label, colour in (
        ("constant", "__constant__", "#c33"),
        ("global", "__device__", "#26b"),
    ):
        for ways, time in enumerate(times[memory], 1):
            parts.append(f'<circle cx="{x(ways)}" cy="{y(time)}" r="3" fill="{colour}"/>')
        height = y(times[memory][-1]) - 10
        parts.append(
            f'<text x="560" y="{height:.1f}" text-anchor="end" fill="{colour}">{label}</text>'
        )
    head = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 310" width="600" font-family="sans-serif" font-size="13">'
    return "\n".join([head, *parts, "</svg>\n"])


def pages(linter: Path, may_run: bool) -> dict[Path, str]:
    record, tidied = read_record(), tidy.update(linter, may_run)
    table, totals = other_tools(record, tidied, linter)
    checks = [
        line.split(maxsplit=1)
        for line in run([str(linter), "--list-checks"], HERE).stdout.splitlines()
    ]
    index = "".join(
        f"| [{name}](docs/checks/{name}.md) | {summary} |\n" for name, summary in checks
    )
    readme = ROOT / "README.md"
    made = {
        ROOT / f"docs/checks/{name}.md": run([str(linter), "--explain", name, "--verbose"]).stdout
        for name, _ in checks
    }
    return made | {
        tidy.RECORD: json.dumps(tidied, indent=1) + "\n",
        ROOT / "docs/ways.svg": plot(record["ways"]["milliseconds"]),
        ROOT / "docs/other-tools.md": with_part(ROOT / "docs/other-tools.md", "table", table),
        readme: with_part(readme, "checks", f"| Check | Finds |\n|---|---|\n{index}\n{totals}"),
    }


def main(linter: str, option: str = "") -> None:
    made = pages(Path(linter), may_run=option != "--check")
    course = (HERE / "README.md").read_text()
    stale = [path for path, text in made.items() if not path.exists() or path.read_text() != text]
    if option != "--check":
        for path in stale:
            path.parent.mkdir(exist_ok=True)
            path.write_text(made[path])
    elif stale := stale + [path for path in ROOT.glob("docs/checks/*") if path not in made]:
        raise SystemExit(f"stale: {', '.join(map(str, stale))}; run ./dev docs")
    if missing := [lesson.name for lesson in all_lessons() if lesson.name not in course]:
        raise SystemExit(f"runtime-checks/README.md lacks {', '.join(missing)}")


if __name__ == "__main__":
    main(*sys.argv[1:3])
