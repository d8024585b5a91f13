# shellcheck shell=bash
# Sourced by the launchers. It exports MV_HOME, MV_COMMON and MV_VAR as absolute paths, and offers:
#   mv_help COMMAND [ARG]...            if an argument asks for help, prints it and exits
#   mv_build MODULE                     builds the module if its sources have changed
#   mv_exec MODULE MAIN_CLASS [ARG]...  builds, then replaces the shell with a JVM
#   mv_exec_bots MAIN_CLASS [ARG]...    the same, with flags that suit bots
# The JVM gets the array mv_jvm_flags, to which a launcher may add, and then the user's JAVA_FLAGS.

mv_fail() {
  echo "$1" >&2
  exit 1
}

# The files in bin/help are copies of what the Java commands print, so that help needs no build.
# HelpTest fails when one is out of date, and writes its replacement.
mv_help() {
  local command=$1 argument
  shift
  for argument; do
    case $argument in
      --) break ;;
      -h | --help)
        # The two launchers of bots share one text.
        sed "1s/^Usage: multisimple/Usage: $command/" "$mv_bin/help/${command/simpleclient/multisimple}.txt"
        exit
        ;;
    esac
  done
}

mv_absolute() {
  case $1 in
    /*) echo "$1" ;;
    *) echo "$PWD/$1" ;;
  esac
}

mv_bin=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
MV_HOME=$(mv_absolute "${MV_HOME:-$(dirname "$mv_bin")}")
MV_COMMON=$(mv_absolute "${MV_COMMON:-$MV_HOME/config/common}")
MV_VAR=$(mv_absolute "${MV_VAR:-$MV_HOME/var}")
export MV_HOME MV_COMMON MV_VAR
[[ -d $MV_HOME/config ]] || mv_fail "MV_HOME is $MV_HOME, which has no config folder"
[[ -d $MV_COMMON ]] || mv_fail "MV_COMMON is $MV_COMMON, which is not a folder"

# Java decodes arguments and file names by the locale.
[[ $(locale charmap 2>/dev/null) == UTF-8 ]] || export LC_ALL=C.UTF-8

mv_java=${JAVA_HOME:+$JAVA_HOME/bin/}java
mv_jvm_flags=(
  --enable-native-access=ALL-UNNAMED
  -Dsun.misc.unsafe.memory.access=allow
  -Dfile.encoding=UTF-8
  # With less inlining the compiler is done sooner, which a young process on few cores needs. On two
  # cores, the server of fight-2000 takes 0.72 core with these flags and 0.78 without.
  -XX:InlineSmallCode=700 -XX:MaxInlineLevel=6 -XX:FreqInlineSize=100
  # Once JMX is in use, RMI would stop the process for a full collection every hour.
  -Dsun.rmi.dgc.{server,client}.gcInterval=9223372036854775807
  "-Dmultiverse.home=$MV_HOME"
  "-Dmultiverse.common=$MV_COMMON"
  "-Dmultiverse.var=$MV_VAR"
)

# Thousands of clients make for scattered reads, and huge pages save a tenth of field-10000's CPU.
# Only Linux has them, and a JVM warns if they are switched off.
mv_ask_for_huge_pages() {
  if grep -sqE '\[(always|madvise)\]' /sys/kernel/mm/transparent_hugepage/enabled; then
    mv_jvm_flags+=(-XX:+UseTransparentHugePages)
  fi
}

# Prints the folder that holds a module's jars. A distribution has no sources, and one such folder.
mv_lib() {
  if [[ -f $MV_HOME/pom.xml ]]; then echo "$MV_HOME/$1/target/lib"; else echo "$MV_HOME/lib"; fi
}

mv_package_if_stale() {
  local module=$1 built=$1/target/classpath.txt log=$1/target/build.log
  [[ -f $built && -z $(find pom.xml {core,"$module"}/{pom.xml,src/main} -newer "$built" -print -quit) ]] &&
    grep -qF "$(pwd -P)/core/target/" "$built" && return
  command -v mvn >/dev/null || mv_fail "Building needs Maven 3.8 or later (Debian, Ubuntu: apt-get install maven)"
  echo "Building $module..." >&2
  if ! MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC ${MAVEN_OPTS:-}" \
    mvn -B -q -Dmaven.test.skip -pl "$module" -am package </dev/null >"$log" 2>&1; then
    cat "$log" >&2
    mv_fail "The build failed"
  fi
}

# JVMs run from copies, because Maven rewrites jars in place, which would break a running world.
mv_copy_jars_if_stale() {
  local target=$1/target jars
  [[ -d $target/lib && ! $target/classpath.txt -nt $target/lib ]] && return
  IFS=: read -ra jars <<<"$(<"$target/classpath.txt")"
  rm -rf "${target:?}/lib" "$target/lib.new"
  mkdir "$target/lib.new" && cp -p "$target"/multiverse-*.jar "${jars[@]}" "$target/lib.new" &&
    mv "$target/lib.new" "$target/lib"
}

# Starts a world in the folder $1, with the JVM's command in the rest, and stops it once it is ready.
mv_try_server() {
  local trial=$1 line port=$((10000 + RANDOM % 10000))
  shift
  printf 'multiverse.%s\n' "worldmgrport=$port" "webport=$((port + 1))" {proxy,metrics_}port=0 >"$trial/multiverse.properties"
  "$@" multiverse.app.cli.Multiverse --foreground start 2>&1 |
    while read -r line; do
      echo "$line"
      [[ $line != *"is ready" ]] || kill "$(<"$trial/run/world.pid")"
    done
}

# A trial run records a module's classes in a form that loads sooner. On two cores, that takes `start`
# from 5.7 s to 4.5 s, and a bot's login from 3.5 s to 2.3 s. It is only a cache: a JVM does without it
# if it is missing, or was made by another version of Java.
mv_archive_classes_once() {
  local lib trial java
  lib=$(mv_lib "$1")
  [[ ! -e $lib/trial.log ]] && trial=$(mktemp -d) || return 0
  # Folders of its own keep the trial away from the user's ports, database and logs.
  java=("$mv_java" "${mv_jvm_flags[@]}" -XX:+UseSerialGC -XX:TieredStopAtLevel=1
    "-XX:ArchiveClassesAtExit=$trial/classes.jsa" "-Dmultiverse.common=$trial" "-Dmultiverse.var=$trial" -cp "$lib/*")
  if [[ $1 == server ]]; then
    mv_try_server "$trial" "${java[@]}"
  else
    "${java[@]}" multiverse.simpleclient.ClassTrial
  fi </dev/null >"$lib/trial.log" 2>&1
  if grep -qE "is ready|The run ended" "$lib/trial.log"; then mv -f "$trial/classes.jsa" "$lib" 2>>"$lib/trial.log"; fi
  rm -rf "$trial"
}

mv_build() {
  [[ -f $MV_HOME/pom.xml ]] || return 0
  mkdir -p "$MV_HOME/target" "$MV_HOME/$1/target"
  (
    cd "$MV_HOME" || exit
    if command -v flock >/dev/null; then flock 9; fi
    mv_package_if_stale "$1"
    mv_copy_jars_if_stale "$1"
    # The trial must not take its ports or its database from these.
    unset "${!MULTIVERSE_@}"
    mv_archive_classes_once "$1"
  ) 9>"$MV_HOME/target/build.lock" || exit 1
}

mv_exec() {
  local module=$1 archive user_flags=()
  shift
  command -v "$mv_java" >/dev/null ||
    mv_fail "Cannot find $mv_java: install a JDK, 17 or later (Debian, Ubuntu: apt-get install default-jdk)"
  mv_build "$module"
  [[ ${mv_skip_user_flags:-} ]] || read -ra user_flags <<<"${JAVA_FLAGS:-}"
  archive=$(mv_lib "$module")/classes.jsa
  [[ ! -e $archive ]] || mv_jvm_flags+=("-XX:SharedArchiveFile=$archive" '-Xlog:cds*=off')
  exec "$mv_java" "${mv_jvm_flags[@]}" ${user_flags[@]+"${user_flags[@]}"} -cp "$(mv_lib "$module")/*" "$@"
}

# Bots wait on no collector threads, and a young generation of fixed size keeps their pauses short.
mv_exec_bots() {
  if [[ ${mv_skip_user_flags:-} || ! ${JAVA_FLAGS:-} =~ \+Use[A-Za-z0-9]*GC|-Xm[sxn] ]]; then
    mv_jvm_flags+=(-XX:+UseSerialGC -Xms384m -Xmn48m -XX:MinHeapFreeRatio=60)
  fi
  mv_ask_for_huge_pages
  mv_jvm_flags+=(-XX:MetaspaceSize=128m -XX:+ExitOnOutOfMemoryError -Dio.netty.leakDetection.level=disabled)
  [[ ! -t 1 ]] || mv_jvm_flags+=(-Dmultiverse.terminal=true)
  mv_exec simpleclient "$@"
}
