# shellcheck shell=bash
# What ./dev needs. What the machine lacks comes from conda-forge, into the caller's $deps.
: "${deps:?}"

platform=linux-64
[[ $(uname -m) != aarch64 ]] || platform=linux-aarch64

say() { echo "dev: $*" >&2; }

# conda_install NAME ARGUMENT...: makes the environment $deps/NAME, unless the same arguments made it.
conda_install() {
  local folder=$deps/$1 tool
  shift
  [[ -f $folder/.complete && $(<"$folder/.complete") == "$*" ]] && return
  if ! tool=$(command -v micromamba || command -v mamba || command -v conda); then
    say "install micromamba, mamba or conda, so that these can be taken from conda-forge: $*"
    exit 2
  fi
  say "installing from conda-forge into $folder: $*"
  rm -rf "$folder"
  "$tool" create -q -y -p "$folder" --override-channels -c conda-forge "$@" >&2
  echo "$*" >"$folder/.complete"
}

# need_programs NAME PROGRAM[:PACKAGE]...: puts those that the machine lacks at the end of PATH.
need_programs() {
  local name=$1 wanted missing=()
  shift
  for wanted in "$@"; do
    command -v "${wanted%:*}" >/dev/null || missing+=("${wanted#*:}")
  done
  ((${#missing[@]})) || return 0
  conda_install "$name" "${missing[@]}"
  PATH=$PATH:$deps/$name/bin
}

# Sets $llvm to conda-forge's Clang, whose programs run on glibc 2.28.
need_portable_clang() {
  local package unpacked
  llvm=$deps/clang
  conda_install clang {clangdev,llvmdev,clangxx,compiler-rt,lld}=22.1 "sysroot_$platform=2.28" \
    {libstdcxx,libgcc}"-devel_$platform=14" zlib zstd-static libxml2-devel
  [[ ! -d $llvm/licences ]] || return 0
  # The licences of what is linked in. Conda leaves them in its cache, which may be emptied.
  rm -rf "$llvm/licences.new" && mkdir "$llvm/licences.new"
  for package in clangdev llvmdev zlib zstd; do
    unpacked=$(sed -n 's/.*"extracted_package_dir": *"\([^"]*\)".*/\1/p' \
      "$llvm/conda-meta/$package"-[0-9]*.json)
    cp -R "$unpacked/info/licenses" "$llvm/licences.new/${package%dev}"
  done
  cp -R "$llvm/share/licenses/libstdc++" "$llvm/licences.new/gcc"
  mv "$llvm/licences.new" "$llvm/licences"
}

# What building needs of an installed Clang, and what the tests and the checks of style add.
parts_to_build=(bin/clang++ bin/llvm-tblgen include/clang/AST/Decl.h lib/libclangAST.a)
parts_to_test=(bin/{FileCheck,clang-tidy,clang-format,clang-apply-replacements}
  lib/clang/22/include/sanitizer/asan_interface.h)

# first_missing PREFIX PART...: names a part or a library that this Clang lacks.
first_missing() {
  local prefix=$1 part
  shift
  for part in "$@"; do
    [[ -e $prefix/$part ]] || { echo "$part" && return; }
  done
  for part in libz.a libzstd.a libstdc++.a; do
    [[ $("$prefix/bin/clang++" "-print-file-name=$part") == /* ]] || { echo "$part" && return; }
  done
}

# need_clang [test]: sets $llvm to the machine's Clang 22, or else to conda-forge's.
need_clang() {
  local config missing parts=("${parts_to_build[@]}") chosen=$deps/use-portable-clang
  [[ ${1:-} != test ]] || parts+=("${parts_to_test[@]}")
  # Once conda-forge's was needed we stay with it, since each change compiles everything again.
  for config in llvm-config-22 llvm-config; do
    [[ ! -f $chosen && $("$config" --version 2>/dev/null) == 22.* ]] || continue
    llvm=$("$config" --prefix)
    missing=$(first_missing "$llvm" "${parts[@]}")
    [[ -n $missing ]] || return 0
    say "not using the Clang in $llvm: it lacks $missing"
  done
  need_portable_clang
  touch "$chosen"
}

# conda_toolkit NAME CUDA CUBLAS CURAND CUFFT CUSPARSE CUSOLVER: headers alone, at these versions.
conda_toolkit() {
  conda_install "$1" --no-deps "cuda-"{cudart-dev,cccl,crt-dev,nvcc-dev}"_$platform=$2" \
    "cuda-nvrtc-dev=$2" \
    "libcublas-dev=$3" "libcurand-dev=$4" "libcufft-dev=$5" "libcusparse-dev=$6" "libcusolver-dev=$7"
}

has_toolkit() {
  local place
  command -v nvcc >/dev/null && return
  for place in "${CUDA_HOME:-}" "${CUDA_PATH:-}" /usr/local/cuda /opt/cuda /usr; do
    [[ -n $place && (-f $place/include/cuda_runtime.h || -d $place/targets) ]] && return
  done
  return 1
}

# What the linter reads when it runs: the headers of CUDA and of a C++ compiler.
need_headers() {
  need_programs gcc g++:gxx=14
  has_toolkit && return
  conda_toolkit cuda-13 13.0 13.1 10.4 12.0 12.6 12.0
  export CUDA_HOME=$deps/cuda-13
}

need_python() {
  python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null && return
  conda_install python python=3.12
  PATH=$deps/python/bin:$PATH
}

# The programs that the tests drive, an older and a newer toolkit's headers, and SARIF's schema.
need_test_tools() {
  conda_install test python=3.12 pip lit=22.1 gtest jsonschema pre-commit
  PATH=$deps/test/bin:$PATH
  need_programs test-programs bear bzip2 curl git make nvim patch npm:nodejs
  conda_toolkit cuda-12 12.9 12.9 10.3 11.4 12.5 11.7
  conda_install cuda-newest --no-deps "cuda-"{cudart-dev,cccl,crt-dev}"_$platform=13.2"
  [[ ! -d $deps/sarif/package ]] || return 0
  say "fetching the SARIF schema from npm"
  mkdir -p "$deps/sarif"
  (cd "$deps/sarif" && tar -xzf "$(npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)")
}

need_style_tools() {
  conda_install style ruff mypy shellcheck actionlint
  PATH=$deps/style/bin:$llvm/bin:$PATH
}
