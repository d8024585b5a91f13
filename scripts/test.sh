#!/usr/bin/env bash
# Runs the linters and every test, first installing the programs that they need where it can.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."

full=false
forks=2
strict=false
for argument in "$@"; do
  case $argument in
    # Two loads of full size would starve each other, and a view that is a second late is wrong.
    --full) full=true forks=1 ;;
    --strict) strict=true ;;
    *)
      echo "Usage: scripts/test.sh [--full] [--strict]"
      echo "  --full    run each test at its full size, one at a time: over an hour"
      echo "  --strict  fail if anything has to be skipped"
      [[ $argument == -h || $argument == --help ]] && exit 0
      exit 2
      ;;
  esac
done

for postgres_programs in /usr/lib/postgresql/*/bin; do PATH=$PATH:$postgres_programs; done
PATH=$PATH:/usr/sbin:/sbin
# The tests name files outside ASCII.
[[ $(locale charmap 2>/dev/null) == UTF-8 ]] || export LC_ALL=C.UTF-8

# A program, its Debian package, and what needs it.
needs=(
  "javac default-jdk-headless everything"
  "mvn maven everything"
  "shellcheck shellcheck the lint of shell scripts"
  "pycodestyle pycodestyle the lint of Jython scripts"
  "nats-server nats-server the cluster tests"
  "initdb postgresql the PostgreSQL tests"
  "ip iproute2 the test across hosts"
  "openssl openssl the tests of TLS"
  "prlimit util-linux the test that runs out of descriptors"
  "faketime faketime the test of agents whose clocks differ"
  "chromium chromium the browser tests"
  "chromedriver chromium-driver the browser tests"
  "npm npm the checks of JavaScript, and the tests of the npm package and of single sign-on"
)

has() {
  command -v "$1" >/dev/null || compgen -G "/usr/lib/postgresql/*/bin/$1" >/dev/null
}

install_missing() {
  local need program package packages=() as_root=(env)
  for need in "${needs[@]}"; do
    read -r program package _ <<<"$need"
    has "$program" || packages+=("$package")
  done
  if ((${#packages[@]} == 0)) || ! has apt-get; then return 0; fi
  if ((EUID != 0)); then
    if [[ -t 0 ]]; then as_root=(sudo env); else as_root=(sudo -n env); fi
  fi
  echo "Installing ${packages[*]}"
  "${as_root[@]}" apt-get update -qq || return 0
  # One at a time, so that a package which this system lacks does not keep out the others.
  for package in "${packages[@]}"; do
    "${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$package" || true
  done
}

# Returns 1 if something is skipped.
name_what_is_skipped() {
  local need program package purpose status=0
  for need in "${needs[@]}"; do
    read -r program package purpose <<<"$need"
    if ! has "$program"; then
      echo "SKIPPED $purpose: install $program (Debian, Ubuntu: apt-get install $package)"
      status=1
    fi
  done
  if ((EUID != 0)); then
    echo "SKIPPED the tests across hosts and of a full disk: namespaces and mounts need root"
    status=1
  fi
  return "$status"
}

install_missing
if $strict || ! has mvn; then name_what_is_skipped; fi

if has shellcheck; then shellcheck --external-sources bin/*.sh config/docker/*.sh scripts/*.sh .ci/run; fi
# It reads tokens, so it takes Python 2. JythonFilesTest has Jython itself check the syntax.
if has pycodestyle; then pycodestyle --max-line-length=100 config scripts {server,simpleclient,tests}/src; fi

# Before Maven, since a test builds the npm package.
if has npm; then (cd server && npm ci --no-audit --no-fund); fi
# Without clean, classes that the launchers compiled would pass the linters unread.
MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC ${MAVEN_OPTS:-}" \
  mvn -B -ntp -T "$forks" -Plint -Dfull="$full" -Dforks="$forks" -Dstrict="$strict" clean verify
# After Maven, which writes the types that the browser client is checked against.
if has npm; then (cd server && npm run lint && npm test); fi
name_what_is_skipped || true
