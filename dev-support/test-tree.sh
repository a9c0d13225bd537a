#!/usr/bin/env bash
# Usage: dev-support/test-tree.sh VERSION [--parts PARTS] [MAVEN OPTION...]
# Runs the series' tests, and upstream's quick ones, in a source tree of that HBase release to which
# only 'git am' was applied.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
base=${1:?Name an HBase release, such as 2.6.4}
shift
parts=tools,sharing
if [[ ${1:-} == --parts ]]; then
  parts=${2:?Name the parts, such as progress,skew}
  shift 2
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tree=$scratch/.series

git -C "$root" ls-files -z pom.xml hbase-mapreduce/pom.xml dev-support |
  tar -C "$root" --null --files-from=- -cf - | tar -C "$scratch" -xf -
mkdir "$scratch/patches"
cp -R "$root/patches/hbase-3" "$scratch/patches"
"$root/dev-support/series.sh" list --parts "$parts" | while read -r patch; do
  cp "$patch" "$scratch/patches"
done
"$scratch/dev-support/series.sh" apply --base "$base"
tests=$({
  git -C "$tree" diff --name-only --diff-filter=A stock -- '*/Test*.java' | sed 's|.*/java/||'
  sed '/^#/d' "$root/dev-support/upstream-tests/quick.txt"
  sed '/^#/d; s/^/!/' "$root/dev-support/upstream-tests/excluded.txt"
} | paste -sd,)
mvn --batch-mode --file "$tree/hbase-mapreduce" test -Dtest="$tests" "$@"
