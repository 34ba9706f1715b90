#!/usr/bin/env bash
# tune.sh BOLT LINTER SOURCES...: lays the linter's machine code out for speed, in place.
# BOLT counts its branches while it lints the sources. It was linked with --emit-relocs.
set -euo pipefail

# BOLT finds its own library from the name that it was started by.
bolt=$(realpath "$1") linter=$2
shift 2
work=$(mktemp -d "$linter.XXXXXX")
trap 'rm -rf "$work"' EXIT

# The counters are in shared memory, so the workers add to them too.
"$bolt" "$linter" -o "$work/counting" -instrument -instrumentation-file="$work/counts" >"$work/log" 2>&1 &&
  "$work/counting" --no-cache --fail-on never --timeout 600 "$@" >"$work/log" 2>&1 &&
  "$bolt" "$linter" -o "$work/tuned" -data="$work/counts" -reorder-blocks=ext-tsp \
    -reorder-functions=cdsort -split-functions -split-all-cold -use-gnu-stack >"$work/log" 2>&1 &&
  "$work/tuned" --version >"$work/log" 2>&1 &&
  mv "$work/tuned" "$linter" && exit
tail -n 5 "$work/log" >&2
echo "warning: could not tune $linter; it works, but more slowly" >&2
