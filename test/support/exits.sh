#!/bin/sh
# exits.sh STATUS COMMAND...: passes if the command ends with exactly that status.
expected=$1
shift
"$@"
actual=$?
[ "$actual" = "$expected" ] || { echo "exit status $actual, not $expected" >&2 && exit 1; }
