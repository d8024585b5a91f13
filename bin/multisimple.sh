#!/usr/bin/env bash
# Runs many bots against a world. Run it with -h, or see docs/load-testing.md.
# shellcheck source=bin/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

mv_help multisimple "$@"
mv_exec_bots multiverse.simpleclient.MultiSimple "$@"
