#!/usr/bin/env bash
# The GitHub Action: unpacks the linter, puts it on the PATH of later steps, and runs it.
set -euo pipefail

version=$(sed -n 's/^project(cuconst-lint VERSION \([0-9.]*\).*/\1/p' "$(dirname "$0")/../CMakeLists.txt")
package=${INPUT_PACKAGE:-$RELEASES/v$version/cuconst-lint-$version-linux-$(uname -m).tar.gz}
folder=$(mktemp -d "$RUNNER_TEMP/cuconst-lint.XXXXXX")

if [[ $package == *://* ]]; then
  if ! curl --fail --silent --show-error --location --output "$folder/package.tar.gz" "$package"; then
    echo "cuconst-lint: cannot download $package; name a tarball with the input 'package'" >&2
    exit 2
  fi
  package=$folder/package.tar.gz
fi
tar -xzf "$package" -C "$folder" --strip-components=1
echo "$folder/bin" >>"$GITHUB_PATH"

# xargs reads quotes as a shell does, and expands nothing.
xargs --no-run-if-empty printf '%s\0' <<<"$INPUT_ARGS" >"$folder/arguments"
arguments=(--format "$INPUT_FORMAT")
[[ -z $INPUT_OUTPUT ]] || arguments+=(--output "$INPUT_OUTPUT")
mapfile -d '' -O "${#arguments[@]}" arguments <"$folder/arguments"
exec "$folder/bin/cuconst-lint" "${arguments[@]}"
