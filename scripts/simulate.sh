#!/usr/bin/env bash
# Runs the seeded simulation of a cluster under faults.
set -euo pipefail
if [[ ! "${1:-1}" =~ ^[0-9]+$ || ! "${2:-1}" =~ ^[0-9]+$ ]]; then
  echo "Usage: scripts/simulate.sh [SEEDS (default 5000)] [FIRST_SEED (default 1)]"
  [[ "$1" == -h || "$1" == --help ]] && exit 0
  exit 2
fi
cd "$(dirname "$0")/.."
# An empty argLine brings back the optimising compiler, which pays in a long run.
exec mvn -B -q -pl tests -am package -DargLine= -Dtest='StormTest#everySeed*' -Dseeds="${1:-5000}" -DfirstSeed="${2:-1}"
