#!/usr/bin/env bash
# Measures a standard load against a scratch world. Run it with -h for the loads.
# shellcheck source=bin/common.sh
source "$(dirname "$(readlink -f "$0")")/../bin/common.sh"

mv_help bench "$@"

# JAVA_FLAGS are for the world.
mv_skip_user_flags=true
mv_exec_bots multiverse.simpleclient.bench.Bench "$@"
