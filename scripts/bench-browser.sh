#!/usr/bin/env bash
# Measures the page's script time a frame, and its memory, with N walking bots in view.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."

bots=${1:-2000}
seconds=${2:-60}
if (($# > 2)) || [[ ! "$bots $seconds" =~ ^[1-9][0-9]*\ [1-9][0-9]*$ ]]; then
  echo "Usage: scripts/bench-browser.sh [BOTS (default 2000)] [SECONDS (default 60)]"
  [[ $1 == -h || $1 == --help ]] && exit 0
  exit 2
fi
mvn -B -q -pl tests -am package -DargLine= -Dtest=BrowserBenchmark -Dsurefire.failIfNoSpecifiedTests=false \
  -Dfull=true -Dstrict=true -Dbots="$bots" -Dseconds="$seconds" >&2
cat tests/target/browser-benchmark.json
