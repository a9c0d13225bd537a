#!/usr/bin/env bash
# Tests series.sh, the build's patching step and demo.sh, on a copy of this checkout.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
copy="$scratch/a copy"
tree="$scratch/an hbase"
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
# Stock's sources, if they were fetched before.
mkdir -p "$copy/target/series"
cp "$root"/target/series/stock-*.tar "$copy/target/series" 2>/dev/null || true
work=$copy/.series
series=$copy/dev-support/series.sh
demo=$copy/dev-support/demo.sh

expect 0 'with the series' "$series" apply --base 2.5.13-hadoop3
expect 0 '<hbase.version>2.5.13-hadoop3<' cat "$work/pom.xml"
expect 0 'Exported' "$series" export
expect 0 'are identical' diff -rs "$root/patches" "$copy/patches"
expect 0 'with the series' "$series" apply --base 3.0.0-alpha-3
expect 0 'Exported' "$series" export
expect 0 'are identical' diff -rs "$root/patches" "$copy/patches"
git clone --quiet "$work" "$tree"
git -C "$tree" reset --quiet --hard stock
expect 0 "Left out the series' tests: on HBase 3" "$series" apply "$tree"
expect 0 '^$' echo "$(git -C "$tree" diff --stat origin/series -- '*/src/main/*' '*InputFormat*')"
rm -rf "$tree"
expect 0 'with the series' "$series" apply

git clone --quiet "$work" "$tree"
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
# A tree that bans JUnit 4, and in which one of the tools differs.
echo '<id>banned-junit4</id>' >"$tree/pom.xml"
echo "class SyncTable {}" >"$tree/$java/SyncTable.java"
git -C "$tree" add --all
git -C "$tree" commit --quiet --message=fork
expect 0 'Left out 6-tools-05.*does not fit' "$series" apply "$tree"
cp "$scratch/output" "$scratch/applied"
expect 0 'Left out 6-tools-06.*builds on 6-tools-05' cat "$scratch/applied"
expect 0 "Left out the series' tests: they are JUnit 4" cat "$scratch/applied"
expect 0 SharedRanges.java ls "$tree/$java/sharing"
expect 0 '^2$' grep -c . <(git -C "$tree" diff --name-only stock -- '*/src/test/*')
git -C "$tree" reset --quiet --hard stock
expect 0 'Applied parts base,progress,status ' "$series" apply --parts ' Status' --no-tests "$tree"
expect 0 ScanStatus.java ls "$tree/$java/scan"
expect 0 '^$' echo "$(git -C "$tree" diff --shortstat stock -- '*/src/test/*')"
expect 0 '^0-base 3-caching 6-tools$' \
  echo "$("$series" list --parts 'tools, 3-caching' | sed -E 's|.*/(.-[a-z]+)-.*|\1|' | uniq | xargs)"
expect 1 '^0$' grep -c 6-tools <("$series" list --parts sharing)
for numbers in 01,03 01-04 2; do
  expect 1 '02 progress; 03 skew' "$series" jar --parts "$numbers"
done
expect 1 "no part 'progres'" "$series" jar --parts skew,progres
expect 2 Usage "$series" apply --parts core

printf 'b\r\n\r\na\r\nb\r\n\033[2J\r\n' >"$scratch/keys"
expect 0 'counted 3 rows of 3' "$demo" --keys "$scratch/keys"
expect 0 'ours: RowCounter counted 4,000 rows of 4,000' "$demo" --skewed --rows 4000 --delay 0.5
expect 0 'ours: RowCounter counted 4,000 rows of 4,000' "$demo" --small-regions --rows 4000 --delay 0
expect 0 'ours: RowCounter counted 4,000 rows of 4,000' "$demo" --stragglers --rows 4000 --delay 0.3
expect 2 'no design .nope' "$demo" --design nope
expect 2 'progress.class=no.Such' "$demo" -D hbase.mapreduce.rowkey.progress.class=no.Such

hook=$(grep -l '^-    Scan scan = null;' "$copy"/patches/5-fixes-*.patch | head -n 1)
cp "$hook" "$scratch/hook"
sed 's/^-    Scan scan = null;/-    Scan other = null;/' "$scratch/hook" >"$hook"
expect 1 'patch failed: .*/TableInputFormat.java:[0-9]+' \
  mvn --batch-mode --quiet --file "$copy/hbase-mapreduce" generate-sources
expect 1 'patches/ has changed' "$series" export
cp "$scratch/hook" "$hook"
second=$copy/patches/hbase-3/${hook##*/}
sed 's/^Forwarded: no/Forwarded: yes/' "$root/patches/hbase-3/${hook##*/}" >"$second"
expect 1 'hbase-3/5-fixes-01.* differ' "$series" check
cp "$root/patches/hbase-3/${hook##*/}" "$second"

# From here on, a small series of its own keeps the tests quick.
ours=$copy/$java
theirs=$work/$java

# class DIR NAME LINE...
class() {
  printf '%s\n' 'package org.apache.hadoop.hbase.mapreduce;' "public class $2 {" "${@:3}" '}' \
    >"$1/$2.java"
}

# commit SUBJECT [PART]
commit() {
  git -C "$work" add --all
  git -C "$work" commit --quiet --message="$1" --message="Forwarded: no${2:+$'\n'Part: $2}"
}

# edit FILE SCRIPT
edit() {
  sed "$2" "$1" >"$scratch/edited"
  cp "$scratch/edited" "$1"
}

# in_patch PATCH PATTERN: that patch, and no other, has such a line.
in_patch() {
  expect 0 "^$1\$" echo "$(cd "$copy/patches" && grep -lE -- "$2" ./*.patch | cut -d - -f 2,3 | xargs)"
}

git -C "$work" reset --quiet --hard stock
class "$theirs" Grows 'int first;' '' '' '' 'int last;'
commit one base
class "$theirs" Base 'int inherited;'
class "$theirs" Middle 'static Base base;'
class "$theirs" User 'int get() { return Middle.base.inherited; }'
commit two base
class "$theirs" Progress
commit three progress
class "$theirs" Status
commit status status
class "$theirs" Caching
commit caching caching
class "$theirs" Skew
commit four skew
class "$theirs" Grows 'int first;' '' '' '' 'int last;' 'int later;'
class "$theirs" Scanning
commit five
expect 1 "'five' needs one trailer" "$series" export
git -C "$work" reset --quiet --soft HEAD^
commit five progress
expect 1 'out of order' "$series" export
git -C "$work" reset --quiet --soft HEAD^
commit five fixes
for part in tools planning probes sharing; do
  class "$theirs" "Of_$part"
  commit "$part" "$part"
done
expect 0 'Exported 11 patches' "$series" export
expect 0 '^0-base-01-one.patch 0-base-02-two.patch 1-progress-01-three.patch .* 9-sharing-01' \
  echo "$(cd "$copy/patches" && echo *.patch)"
expect 0 '^Base.java Caching.java Grows.java Middle.java .* Skew.java Status.java User.java$' \
  echo "$(cd "$ours" && echo *.java)"
expect 0 'after each patch, and in parts' "$series" check

git -C "$tree" reset --quiet --hard stock
expect 0 'Applied' "$series" apply --parts skew "$tree"
expect 0 '^four two one$' echo "$(git -C "$tree" log --format=%s stock.. | xargs)"
expect 0 'parts-base_skew.jar$' "$series" jar --parts skew
jar tf "$(tail -n 1 "$scratch/output")" >"$scratch/entries"
for entry in Skew.class Driver.class RowCounter_Counters.properties NOTICE; do
  expect 0 "/$entry" cat "$scratch/entries"
done
expect 1 '^0$' grep -c /Progress.class "$scratch/entries"

# A growing file.
edit "$ours/Grows.java" 's/int last;/int last, folded;/'
expect 1 'patches/ is stale' "$series" check
expect 1 'Grows.java conflicts with its version in patch 0-base-01' "$series" export 0-base-01
expect 0 'Exported' "$series" export
in_patch fixes-01 folded
edit "$ours/Grows.java" 's/int first;/int first, carried;/'
expect 0 'Exported' "$series" export 0-base-01-one.patch
in_patch base-01 '^\+.*carried'
expect 0 carried cat "$theirs/Grows.java"

# New and deleted files.
class "$ours" New
expect 1 'New.java is in no patch' "$series" export
expect 1 'names no patch' "$series" export 0-base-03
expect 0 'Exported' "$series" export 3
in_patch progress-01 'class New'
rm "$ours/New.java" "$ours/Skew.java"
expect 1 'patch 4-skew-01 would be empty' "$series" export
cp "$theirs/Skew.java" "$ours"
expect 0 'Exported' "$series" export
in_patch '' 'class New'
rm "$ours/Grows.java"
class "$ours" Stays
expect 0 'Exported' "$series" export 5-fixes-01
in_patch fixes-01 '^deleted file'
touch "$ours/Import.java"
expect 1 "upstream's file" "$series" export 1
rm "$ours/Import.java"

# The edit loop.
edit "$theirs/Driver.java" 's/^public class Driver {/& static int hook = 7;/'
class "${theirs/src\/main/src/test}" TestHook \
  '@org.junit.Test public void test() { org.junit.Assert.assertEquals(7, Driver.hook); }'
expect 0 'Tests run: 1, Failures: 0' env MAVEN_OPTS=-XX:TieredStopAtLevel=1 \
  mvn --batch-mode --file "$work/hbase-mapreduce" test -Dtest=TestHook
class "$theirs" Skew 'int fromSeries;'
commit 'fixup! four'
class "$ours" Skew 'int fromSrc;'
expect 1 'Skew.java was changed differently' "$series" export
expect 0 '^2$' grep -c from <(cat "$ours/Skew.java" "$theirs/Skew.java")
class "$ours" Skew
expect 0 'Exported 11 patches' "$series" export
in_patch skew-01 'hook = 7'
expect 0 fromSeries cat "$ours/Skew.java"
class "$theirs" Skew 'int tooEarly;'
commit 'fixup! one'
expect 1 'fixup! commit does not fit' "$series" export
expect 0 '^fixup! one$' git -C "$work" log -1 --format=%s
git -C "$work" reset --quiet --hard HEAD^

# What check must find: skew uses progress, a part is too long, and a patch breaks a file that never names its class.
class "$ours" Skew 'Progress progress;'
expect 0 'Exported' "$series" export
expect 1 'does not compile: --parts skew' "$series" check
class "$ours" Caching "$(seq -f 'int field%g;' 1100)"
expect 0 'Exported' "$series" export
expect 1 'over budget: lines of source in caching' "$series" check
class "$ours" Caching
expect 0 'Exported' "$series" export
class "$theirs" Base
commit six sharing
expect 0 'Exported' "$series" export
expect 1 'does not compile: six' "$series" check
class "$ours" Progress 'int added;'
expect 0 'Exported' "$series" export
class "$theirs" Progress
commit 'fixup! four'
expect 0 'Exported' "$series" export
expect 1 '--parts skew does not fit' "$series" check

echo "scripts: $passed passed, 0 failed"
