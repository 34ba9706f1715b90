import os
import shutil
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
environment["PATH"] = os.pathsep.join([f"{build}/bin", config.llvm_tools, os.environ["PATH"]])
environment["PYTHONPATH"] = os.pathsep.join([f"{here}/support", f"{root}/runtime-checks"])
environment["PYTHONDONTWRITEBYTECODE"] = "1"
environment["XDG_CACHE_HOME"] = f"{build}/test/cache"
environment["HOME"] = f"{build}/test/home"
for name in ("CUDA_HOME", "CUDA_PATH"):
    if name in os.environ:
        environment[name] = os.environ[name]

if shutil.which("nvcc"):
    config.available_features.add("nvcc")
if "slow" in lit_config.params:
    config.available_features.add("slow")

config.substitutions += [
    # A folder of its own, which counts as the top of a repository.
    ("%fresh", "rm -rf %t && mkdir -p %t/.git && cd %t"),
    ("%unpack", "rm -rf %t && split-file %s %t && mkdir %t/.git && cd %t"),
    ("%verify", f"{sys.executable} {here}/support/verify.py"),
    ("%python", sys.executable),
    ("%exits", f"{here}/support/exits.sh"),
    ("%cuda12", f"{build}/cuda-12"),
    ("%build", build),
    ("%jobs", str(os.cpu_count())),
    ("%root", root),
]
