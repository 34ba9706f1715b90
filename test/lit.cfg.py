import os
import shutil
import subprocess
import sys

import lit.formats

here = os.path.dirname(__file__)
root = os.path.dirname(here)
build = config.build_folder

config.name = "cuconst-lint"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".test", ".py"]
config.excludes = ["Inputs", "support", "lit.cfg.py"]
config.test_source_root = here
config.test_exec_root = os.path.join(build, "test")

environment = config.environment
environment["PATH"] = os.pathsep.join([f"{build}/bin", *config.llvm_tools, os.environ["PATH"]])
environment["PYTHONPATH"] = os.pathsep.join([f"{here}/support", f"{root}/runtime-checks"])
environment["PYTHONDONTWRITEBYTECODE"] = "1"
environment["XDG_CACHE_HOME"] = f"{build}/test/cache"
environment["HOME"] = f"{build}/test/home"
for name in ("CUDA_HOME", "CUDA_PATH", "CUCONST_SEED", "CUCONST_REPIN"):
    if name in os.environ:
        environment[name] = os.environ[name]

for program in ("nvcc", "nvim"):
    if shutil.which(program):
        config.available_features.add(program)
if os.path.isdir(f"{config.inputs}/cuda-newest"):
    config.available_features.add("newest-cuda")
if config.is_sanitized:
    sys.path.insert(0, f"{here}/support")
    from sanitized import SanitizedTest

    config.test_format = SanitizedTest()
    config.available_features.add("sanitized")
elif config.is_static:
    config.available_features.add("self-contained")
    if config.is_portable:
        config.available_features.add("portable")
if subprocess.call("unshare --map-root-user --mount true 2>/dev/null", shell=True) == 0:
    config.available_features.add("namespaces")
if "slow" in lit_config.params:
    config.available_features.add("slow")

config.substitutions += [
    # A folder of its own, which counts as the top of a repository.
    ("%fresh", "rm -rf %t && mkdir -p %t/.git && cd %t"),
    ("%unpack", "rm -rf %t && split-file %s %t && mkdir %t/.git && cd %t"),
    ("%verify", f"{sys.executable} {here}/support/verify.py"),
    ("%python", sys.executable),
    ("%exits", f"{here}/support/exits.sh"),
    ("%cuda12", f"{config.inputs}/cuda-12"),
    ("%newest-cuda", f"{config.inputs}/cuda-newest"),
    ("%sarif", f"{config.inputs}/sarif/package/lib/schemas/sarif-2.1.0-rtm.5.json"),
    ("%llvm", config.llvm),
    ("%build", build),
    ("%jobs", str(os.cpu_count())),
    ("%root", root),
]
