#!/usr/bin/env bash
set -euo pipefail

usage() {
  cat <<'EOF'
Usage: dev-support/demo.sh [OPTION...]

Starts HBase on loopback, loads a table, and counts its rows with HBase's own RowCounter on the
local job runner. Each task's bar is the progress that its record reader reports.

  --stock         Runs the job on the stock jar instead of ours.
  --skewed        Puts 70% of the rows in one region, and runs both jars side by side. Ours plans
                  equal-work splits, unless -D chooses a planner.
  --stragglers    Makes one run of 5% of the rows 50 times as costly, and runs both jars side by
                  side. In ours, the tasks share work.
  --small-regions Makes 120 regions and a task's start take a second, and runs both jars side by
                  side. Ours packs the regions for its 16 slots.
  --design NAME   The row keys: sequential-long (default), random-binary, md5-hex, uuid,
                  padded-decimal, long-prefix, salted-time, iso-time, reverse-domain, zipf-tenant
                  or two-clusters.
  --keys FILE     Your own row keys: UTF-8 text, one key a line, at most 200,000. Empty lines are
                  passed over, and a repeated key is one row.
  --rows N        How many rows a design has: 20,000 by default, at most 200,000.
  --delay MS      Milliseconds that the mapper spends on a row, to stand for its work. By default
                  all rows together take 32 s, but none over 100 ms.
  -D KEY=VALUE    A setting of the job. May be repeated. See docs/settings.md.

Examples:
  dev-support/demo.sh --design zipf-tenant -D hbase.mapreduce.rowkey.progress.class=SampledRowKeyProgress
  dev-support/demo.sh --skewed -D hbase.mapreduce.input.autobalance=true
EOF
}

for argument; do
  if [[ $argument == --help || $argument == -h ]]; then
    usage
    exit
  fi
done

# shellcheck source=dev-support/launch.sh
source "$(dirname "${BASH_SOURCE[0]}")/launch.sh"
size=
if [[ -t 1 && ${TERM:-dumb} != dumb ]]; then
  size=$(stty size </dev/tty 2>/dev/null || true)
fi
launch -Xmx3g -XX:TieredStopAtLevel=1 -Dterminal.size="$size" dev.scanseries.demo.Demo "$@"
