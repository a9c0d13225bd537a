#!/usr/bin/env bash
set -euo pipefail

usage() {
  cat <<'EOF'
Usage: dev-support/benchmark.sh [NAME...]

Measures our jar beside the stock one, and prints Markdown tables. Without a name, runs all.
docs/benchmarks.md has the methods.

  progress   The time and allocation of one getProgress() call, with JMH.
  designs    Balance and progress error on each key design. Also writes target/designs.svg.
  jobs       Job times on skewed tables and on an even one.
  sharing    Job times with work sharing, under skew that no plan can see.
  hot        Where the reads of a hot region go, with each remedy.
  packing    Many small regions or scans, and few large ones, on the slots at hand.
  neighbours What a hot region's job does to other clients of its server.
  scan       Read-ahead, the cost to an empty mapper, and the heap of a task.
  selective  Balance and progress error under time ranges, TTLs, key filters and compression.
  scale      The time to plan 10,000 and 100,000 mocked regions, in a 512 MB heap.
EOF
}

(($#)) || set -- progress designs selective jobs sharing hot packing neighbours scan scale
for name; do
  case $name in
    progress | designs | selective | jobs | sharing | hot | packing | neighbours | scan | scale) ;;
    --help | -h)
      usage
      exit
      ;;
    *)
      echo "benchmark.sh: there is no benchmark '$name'. See --help." >&2
      exit 2
      ;;
  esac
done

# shellcheck source=dev-support/launch.sh
source "$(dirname "${BASH_SOURCE[0]}")/launch.sh"
for name; do
  case $name in
    progress) launch org.openjdk.jmh.Main -prof gc ProgressBenchmark ;;
    designs)
      mkdir -p "$root/target"
      launch -Xmx4g dev.scanseries.benchmark.DesignBenchmark "$root/target/designs.svg"
      ;;
    selective) launch -Xmx4g dev.scanseries.benchmark.SelectiveBenchmark ;;
    jobs) launch -Xmx4g dev.scanseries.benchmark.JobBenchmark ;;
    sharing) launch -Xmx6g dev.scanseries.benchmark.SharingBenchmark ;;
    hot) launch -Xmx4g dev.scanseries.benchmark.HotRegionBenchmark ;;
    packing) launch -Xmx4g dev.scanseries.benchmark.PackingBenchmark ;;
    neighbours) launch -Xmx4g dev.scanseries.benchmark.NeighbourBenchmark ;;
    scan) launch -Xmx6g dev.scanseries.benchmark.ScanBenchmark ;;
    scale) launch -Xmx512m dev.scanseries.benchmark.ScaleBenchmark ;;
  esac
done
