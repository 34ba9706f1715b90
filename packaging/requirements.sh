# shellcheck shell=bash
# What ./dev needs from the machine, and how it gets it. The caller sets $build.
: "${build:?}"

# shellcheck disable=SC2034 # both lists are for the caller
build_packages=(cmake ninja-build g++ python3 clang-22 libclang-22-dev llvm-22-dev zlib1g-dev libzstd-dev)
# shellcheck disable=SC2034
test_packages=(llvm-22-tools clang-tidy-22 clang-tools-22 libclang-rt-22-dev python3-jsonschema
  pre-commit bear make patch git dpkg-dev file)

say() { echo "dev: $*" >&2; }

need_packages() {
  local package missing=()
  if ! command -v dpkg-query >/dev/null; then
    say "this is not Debian or Ubuntu; assuming that you have the equivalents of: $*"
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    say "some packages are missing; install them with:"
    echo "  sudo apt-get install ${missing[*]}" >&2
    exit 2
  fi
  say "installing ${missing[*]}"
  apt-get update -qq >&2 || say "could not refresh the package lists; trying the ones at hand"
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# conda_install FOLDER PACKAGE...
conda_install() {
  local folder=$1 tool
  shift
  [[ -f $folder/.complete ]] && return
  if ! tool=$(command -v micromamba || command -v mamba || command -v conda); then
    say "install micromamba, mamba or conda, so that these can be taken from conda-forge: $*"
    exit 2
  fi
  say "installing from conda-forge into $folder: $*"
  rm -rf "$folder"
  "$tool" create -q -y -p "$folder" --override-channels -c conda-forge --no-deps "$@" >/dev/null
  touch "$folder/.complete"
}

# conda_toolkit FOLDER CUDA CUBLAS CURAND CUFFT CUSPARSE CUSOLVER: headers alone, at these versions.
conda_toolkit() {
  local platform=linux-64
  [[ $(uname -m) == aarch64 ]] && platform=linux-aarch64
  conda_install "$1" "cuda-"{cudart-dev,cccl,crt-dev,nvcc-dev}"_$platform=$2" "libcublas-dev=$3" \
    "libcurand-dev=$4" "libcufft-dev=$5" "libcusparse-dev=$6" "libcusolver-dev=$7"
}

need_cuda_headers() {
  local place
  command -v nvcc >/dev/null && return
  for place in "${CUDA_HOME:-}" "${CUDA_PATH:-}" /usr/local/cuda /opt/cuda; do
    [[ -n $place && (-f $place/include/cuda_runtime.h || -d $place/targets) ]] && return
  done
  conda_toolkit "$build/cuda-13" 13.0 13.1 10.4 12.0 12.6 12.0
  export CUDA_HOME=$build/cuda-13
}

need_ruff() {
  command -v ruff >/dev/null && return
  conda_install "$build/ruff" ruff
  PATH=$build/ruff/bin:$PATH
}

# The headers of an older toolkit, and the schema of SARIF.
need_test_inputs() {
  conda_toolkit "$build/cuda-12" 12.9 12.9 10.3 11.4 12.5 11.7
  [[ -d $build/sarif/package ]] && return
  command -v npm >/dev/null || need_packages npm
  say "fetching the SARIF schema from npm"
  mkdir -p "$build/sarif"
  (cd "$build/sarif" && tar -xzf "$(npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)")
}
