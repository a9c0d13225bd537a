#!/usr/bin/env bash
# Usage: dev-support/test-tree.sh VERSION [MAVEN OPTION...]
# Runs the series' tests in a source tree of that HBase release, to which only 'git am' was applied.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
base=${1:?Name an HBase release, such as 2.6.4}
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tree=$scratch/.series

git -C "$root" ls-files -z pom.xml hbase-mapreduce/pom.xml dev-support patches |
  tar -C "$root" --null --files-from=- -cf - | tar -C "$scratch" -xf -
"$scratch/dev-support/series.sh" apply --base "$base"
tests=$(git -C "$tree" diff --name-only --diff-filter=A stock -- '*/Test*.java' |
  sed 's|.*/java/||' | paste -sd,)
mvn --batch-mode --file "$tree/hbase-mapreduce" test -Dtest="$tests" "$@"
