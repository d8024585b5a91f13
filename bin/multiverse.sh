#!/usr/bin/env bash
# Starts, stops and watches a world. Run it with -h, or see docs/operating.md.
# shellcheck source=bin/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

if [[ " $* " == *" account "* ]]; then mv_help account "$@"; else mv_help multiverse "$@"; fi

if [[ " $* " == *" --foreground "* ]]; then
  # This JVM is a server. The serial collector costs the least memory and CPU on a few cores, and
  # with a small young generation its pauses are short. The heap grows in large steps, so that
  # full collections are rare. An entity's state is soon replaced, and must not reach the old
  # generation first, so survivors may fill their space.
  if [[ ! ${JAVA_FLAGS:-} =~ \+Use[A-Za-z0-9]*GC ]]; then
    mv_jvm_flags+=(-XX:+UseSerialGC -XX:TargetSurvivorRatio=90)
    [[ ${JAVA_FLAGS:-} == *-Xm[sxn]* ]] ||
      mv_jvm_flags+=(-Xms128m -XX:NewSize=32m -XX:MaxNewSize=160m -XX:MinHeapFreeRatio=70 -XX:MaxHeapFreeRatio=85)
  fi
  mv_jvm_flags+=(-XX:MetaspaceSize=128m -Dio.netty.leakDetection.level=disabled)
  mv_ask_for_huge_pages
  export MALLOC_ARENA_MAX=${MALLOC_ARENA_MAX:-2}
elif [[ " $* " == *" check "* ]]; then
  # This JVM runs a whole world for some seconds, too few for the optimising compiler to pay.
  [[ ${JAVA_FLAGS:-} =~ \+Use[A-Za-z0-9]*GC ]] || mv_jvm_flags+=(-XX:+UseSerialGC -XX:TieredStopAtLevel=1)
  mv_jvm_flags+=(-XX:MetaspaceSize=128m)
else
  # This JVM only runs a command, and leaves JAVA_FLAGS to the servers that it starts.
  mv_jvm_flags+=(-XX:+UseSerialGC -Xmx128m)
  # Hashing passwords needs the optimising compiler.
  [[ " $* " == *" account "* ]] || mv_jvm_flags+=(-XX:TieredStopAtLevel=1)
  mv_skip_user_flags=true
fi
mv_exec server multiverse.app.cli.Multiverse "$@"
