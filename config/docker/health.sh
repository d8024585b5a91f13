#!/usr/bin/env bash
# Succeeds if the one server that runs from MV_VAR is healthy. Each role has another metrics port, so
# this reads it from the server's state file.
set -eu
port=$(sed -n 's/.*metrics on port \([0-9]*\).*/\1/p' "$MV_VAR"/run/*.state)
exec 3<>"/dev/tcp/127.0.0.1/${port:?the server is not ready}"
printf 'GET /health HTTP/1.0\r\n\r\n' >&3
answer=$(cat <&3)
echo "${answer##*$'\n'}"
[[ $answer == HTTP/1.?\ 200* ]]
