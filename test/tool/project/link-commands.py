# RUN: %python %s
"""Programs follow from link commands, wherever the build keeps them."""

import json
import tempfile
from pathlib import Path

import linter

CORE = """__constant__ int gain;
__global__ void work(int *out) { *out = gain; }
void launch(int *out) { work<<<1, 1>>>(out); }
void setGain(int value) { cudaMemcpyToSymbol(gain, &value, sizeof value); }
"""
SOURCES = {
    "core.cu": CORE,
    "settings.cpp": 'void setGain(int);\nextern "C" void configure() { setGain(7); }\n',
    "render.cpp": 'void launch(int *);\nextern "C" void render(int *out) { launch(out); }\n',
    "main.cpp": 'extern "C" void configure(), render(int *);\nint main() { configure(); render(0); }\n',
}
OBJECTS = {name: f"CMakeFiles/{Path(name).stem}.dir/{name}.o" for name in SOURCES}


def links(flags="", soname=True):
    """The commands for a static library in two shared ones, by target."""
    lines = {"core": f"/usr/bin/x86_64-linux-gnu-ar qc libcore.a {OBJECTS['core.cu']}"}
    for name in ("settings", "render"):
        named = f"-Wl,-soname,lib{name}.so" * soname
        objects = OBJECTS[f"{name}.cpp"]
        lines[name] = f"ccache c++ -shared {named} {flags} -o lib{name}.so {objects} -L. -lcore"
    if soname:
        lines["main"] = f"c++ {OBJECTS['main.cpp']} -o main libsettings.so librender.so"
    return lines


def as_makefiles(lines):
    return {f"CMakeFiles/{target}.dir/link.txt": line + "\n" for target, line in lines.items()}


def as_ninja(lines):
    rules = "rule compile\n  command = c++ -c $in -o $out\n"
    rules += "rule link\n  command = : && $tool @$out.rsp && :\n"
    rules += "  rspfile = $out.rsp\n  rspfile_content = $rest\n"
    text = "# a comment\ninclude rules.ninja\n"
    text += "".join(f"build {made}: compile $\n    {source}\n" for source, made in OBJECTS.items())
    for target, line in lines.items():
        tool, rest = line.removeprefix("ccache ").split(" ", 1)
        text += f"build {target}$ out: link a.o | b || c\n  tool = {tool}\n  rest = {rest}\n"
    return {"build.ninja": text, "rules.ninja": rules}


def lint(files, entries=(), save=str.encode):
    with tempfile.TemporaryDirectory(suffix=" x") as scratch:
        for name, text in (SOURCES | files).items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_bytes(save(text))
        commands = [(name, f"nvcc -c {name} -o {made}") for name, made in OBJECTS.items()]
        linter.write_database(
            scratch,
            [{"directory": scratch, "file": f, "command": c} for f, c in [*commands, *entries]],
        )
        result = linter.run(scratch, "--format=json", "--map", text=True)
        return json.loads(result.stdout), result.stderr


def test_default_visibility_gives_one_copy_in_use():
    report, said = lint(as_makefiles(links()))
    assert not report["findings"] and "guessed" not in said, said
    programs = {each["name"]: each["copies"] for each in report["symbols"][0]["programs"]}
    assert programs["main"] == ["libsettings.so", "librender.so"], programs


def test_each_source_of_links_and_each_way_to_hide():
    script = {"exports.map": "V1 { global: configure; rend*; # more\n local: *; };\n"}
    for flags in (
        "-Wl,--exclude-libs,ALL",
        "-Xlinker -Bsymbolic",
        "-Wl,--version-script=exports.map",
    ):
        lines = links(flags)
        for report, said in (
            lint(script | as_makefiles(lines)),
            lint(script | as_ninja(lines)),
            lint(
                script | as_ninja(lines),
                save=lambda t: ("\ufeff" + t.replace("\n", "\r\n")).encode(),
            ),
            lint(script, [("a.o", line) for line in lines.values()]),
        ):
            assert linter.checks(report) == ["duplicate-definition"], (flags, said)
            [finding] = report["findings"]
            assert finding["message"].startswith("librender.so has its own copy"), finding
            assert finding["programs"] == ["main"]


def test_each_module_is_a_program():
    report, _ = lint(as_makefiles(links(soname=False)))
    [finding] = report["findings"]
    assert (finding["check"], finding["programs"]) == ("never-uploaded", ["librender.so"]), finding
    assert any("its own copy" in note["message"] for note in finding["notes"])


def test_trouble_is_said_once_and_the_run_goes_on():
    whole = as_makefiles(links("-Wl,-Bsymbolic"))
    ninja = as_ninja(links("-Wl,-Bsymbolic"))
    main, core = "CMakeFiles/main.dir/link.txt", "CMakeFiles/core.dir/link.txt"
    for files, cause in [
        ({}, "has no build.ninja or link.txt"),
        (whole | {main: "\0\1\2"}, "link.txt has no link command"),
        (whole | {main: "c++ @gone.rsp -o main"}, "gone.rsp"),
        (whole | {main: "c++ @self.rsp -o main", "self.rsp": "@self.rsp"}, "options files"),
        (whole | {main: whole[main].replace("main.cpp", "old.cpp")}, "no command makes"),
        (
            {name: text for name, text in whole.items() if name != core and "render" not in name},
            "no command makes",
        ),
        (ninja | {"build.ninja": ninja["build.ninja"][:60]}, "build.ninja"),
        (
            ninja | {"build.ninja": ninja["build.ninja"].replace("core.cu.o", "x.o")},
            "does not compile core.cu",
        ),
        (ninja | {"rules.ninja": "include build.ninja\n"}, "included twice"),
    ]:
        report, said = lint(files)
        assert said.count("is guessed") == 1 and cause in said, (cause, said)
        assert not report["findings"] and report["coverage"]["symbols"] == 1


for name, test in list(globals().items()):
    if name.startswith("test_"):
        test()
