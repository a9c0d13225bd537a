#!/usr/bin/env bash
# Tests series.sh, the build's patching step and demo.sh, on a copy of this checkout.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
copy="$scratch/a copy"
tree=$scratch/hbase
java=hbase-mapreduce/src/main/java/org/apache/hadoop/hbase/mapreduce
export GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@localhost
export GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@localhost
passed=0

# expect STATUS PATTERN COMMAND...: the command exits so, and prints a line that matches.
expect() {
  local wanted=$1 pattern=$2 status=0
  shift 2
  "$@" >"$scratch/output" 2>&1 || status=$?
  if ((status != wanted)) || ! grep -qE -- "$pattern" "$scratch/output"; then
    cat "$scratch/output"
    echo "FAILED: '$*' should exit with $wanted and print '$pattern', and exited with $status" >&2
    exit 1
  fi
  passed=$((passed + 1))
}

mkdir "$copy"
git -C "$root" ls-files -z --cached --others --exclude-standard |
  tar -C "$root" --null --files-from=- -cf - | tar -C "$copy" -xf -
series=$copy/dev-support/series.sh
demo=$copy/dev-support/demo.sh

expect 0 'with the series' "$series" apply
expect 0 'Exported' "$series" export
expect 0 'are identical' diff -rs "$root/patches" "$copy/patches"

git clone --quiet "$copy/.series" "$tree"
git -C "$tree" reset --quiet --hard stock
touch "$tree/unsaved"
expect 1 'uncommitted changes' "$series" apply "$tree"
rm "$tree/unsaved"
# A late patch changes Driver, so that the earlier ones must be taken back.
echo "class Driver {}" >"$tree/$java/Driver.java"
git -C "$tree" commit --quiet --all --message=conflict
expect 1 'patch failed: .*Driver.java' "$series" apply "$tree"
expect 0 '^conflict$' git -C "$tree" log -1 --format=%s
expect 0 'working tree clean' env LC_ALL=C git -C "$tree" status
git -C "$tree" reset --quiet --hard stock
expect 0 'Applied' "$series" apply "$tree"
expect 0 RowKeyProgress.java ls "$tree/$java"

printf 'b\r\n\r\na\r\nb\r\n\033[2J\r\n' >"$scratch/keys"
expect 0 'counted 3 rows of 3' "$demo" --keys "$scratch/keys"
expect 0 'ours: RowCounter counted 4,000 rows of 4,000' "$demo" --skewed --rows 4000 --delay 0.5
expect 2 'no design .nope' "$demo" --design nope
expect 2 'progress.class=no.Such' "$demo" -D hbase.mapreduce.rowkey.progress.class=no.Such

echo "// changed" >>"$copy/$java/RowKeyProgress.java"
expect 1 'patches/ is stale' "$series" check
touch "$copy/$java/New.java"
expect 1 'New.java is in no patch' "$series" export
echo "class New { RowKeyProgress fromALaterPatch; }" >"$copy/$java/New.java"
expect 0 'Exported' "$series" export 1
expect 1 'does not compile' "$series" check

sed -i.old 's/^-    Scan scan = null;/-    Scan other = null;/' "$copy"/patches/0002-*.patch
expect 1 'patch failed: .*/TableInputFormat.java:[0-9]+' \
  mvn --batch-mode --quiet --file "$copy/hbase-mapreduce" generate-sources

echo "scripts: $passed passed, 0 failed"
