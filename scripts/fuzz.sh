#!/usr/bin/env bash
# Fuzzes the decoders with Jazzer. An input that finds a fault is left in tests/target/fuzz.
set -euo pipefail
seconds=${1:-600}
if [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
  echo "Usage: scripts/fuzz.sh [SECONDS (default 600)] [DECODER (default all)]..."
  echo "Decoders: native perception classic-login classic-play console world-file player"
  [[ $1 == -h || $1 == --help ]] && exit 0
  exit 2
fi
decoders=${*:2}
cd "$(dirname "$(readlink -f "$0")")/.."
exec mvn -B -q -pl tests -am package -Dtest=FuzzTest -Dseconds="$seconds" -Dpatience=$((seconds + 300)) \
  -Ddecoders="${decoders:-native perception classic-login classic-play console world-file player}"
