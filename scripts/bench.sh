#!/usr/bin/env bash
# Measures a standard load against a scratch world. Run it with -h for the loads.
# shellcheck source=bin/common.sh
source "$(dirname "$(readlink -f "$0")")/../bin/common.sh"

mv_help bench "$@"

# These may name a real world's database, which the scratch world must not touch.
unset "${!MULTIVERSE_@}"

# JAVA_FLAGS are for the world.
mv_skip_user_flags=true

# The bots' own pauses would count as the server's delay. Among 10,000 walkers they run over 100 ms
# late at p99 with their usual collector, and under 30 ms with ZGC, which takes three gigabytes.
# A crowd or a fight makes those pauses longer still. EarlyCollection raises the soft limit.
if [[ " $* " =~ \ (field|crowd|fight)\  ]]; then
  mv_jvm_flags+=(-XX:+UseZGC -Xms3g -XX:SoftMaxHeapSize=96m -XX:+AlwaysPreTouch -XX:-ZProactive)
  mv_jvm_flags+=(-XX:MetaspaceSize=128m -XX:+ExitOnOutOfMemoryError -Dio.netty.leakDetection.level=disabled)
  [[ ! -t 1 ]] || mv_jvm_flags+=(-Dmultiverse.terminal=true)
  mv_exec simpleclient multiverse.simpleclient.bench.Bench "$@"
fi
mv_exec_bots multiverse.simpleclient.bench.Bench "$@"
