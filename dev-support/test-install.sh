#!/usr/bin/env bash
# Installs two clones of the last commit, compares their jars, and runs the example against them.
# This leaves dev.scanseries in the local Maven repository.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

maven() {
  mvn --batch-mode "$@" >"$scratch/maven.log" 2>&1 || {
    tail -n 60 "$scratch/maven.log"
    exit 1
  }
}

for clone in first "second clone"; do
  git clone --quiet "file://$root" "$scratch/$clone"
  maven --file "$scratch/$clone" install -DskipTests --projects hbase-mapreduce --also-make
  export TZ=Asia/Tokyo
done

for suffix in '' -sources -javadoc; do
  cmp "$scratch"/{first,"second clone"}/hbase-mapreduce/target/hbase-mapreduce-*[0-9]"$suffix".jar
done

cp -R "$scratch/first/dev-support/example" "$scratch/example"
rm -rf "$scratch/first" "$scratch/second clone"
maven --file "$scratch/example" test
grep 'Tests run: 1, Failures: 0, Errors: 0, Skipped: 0$' "$scratch/maven.log"
echo "install: the jars of two builds are the same, and the example runs"
