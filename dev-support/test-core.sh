#!/usr/bin/env bash
# Usage: dev-support/test-core.sh [MAVEN OPTION...]
# Tests each core part alone, and the four together: in a source tree, and as a jar beside stock's.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

jars=''
for parts in progress status caching skew core; do
  dev-support/test-tree.sh 2.6.4 --parts "$parts" "$@"
  jars+=${jars:+,}$(dev-support/series.sh jar --parts "$parts")
done
mvn --batch-mode verify -Dtest=TestNoWorseThanStock -Dparts.jars="$jars" "$@"
