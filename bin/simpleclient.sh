#!/usr/bin/env bash
# Runs one bot, or with no arguments checks that login works. Run it with -h for its flags.
# shellcheck source=bin/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

mv_help simpleclient "$@"
mv_exec_bots multiverse.simpleclient.SimpleClient "$@"
