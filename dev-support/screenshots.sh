#!/usr/bin/env bash
# Takes docs/yarn-stock.png and docs/yarn-ours.png: the application master's page of a running job.
# Needs chromium on the PATH, or its path in CHROMIUM.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
CHROMIUM=$(command -v "${CHROMIUM:-chromium}") || {
  echo "screenshots.sh: install chromium, or name it in CHROMIUM" >&2
  exit 1
}
export CHROMIUM
mvn --batch-mode --quiet --file "$root" verify -Pfull -Dtest=Screenshots
