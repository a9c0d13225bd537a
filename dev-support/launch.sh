# shellcheck shell=bash
# Shared by demo.sh and benchmark.sh: builds the tools if need be, and runs one of them.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
java_args=$root/dev-support/tools/target/java.args
scratch=$(mktemp -d)
child=

clean_up() {
  # The cluster lives in the child and its data in the scratch directory, so nothing needs saving.
  if [[ -n $child ]]; then
    kill -KILL "$child" 2>/dev/null || true
    wait "$child" 2>/dev/null || true
  fi
  rm -rf "$scratch"
}
trap clean_up EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

# Runs a command so that a signal to this script ends it at once.
supervise() {
  local status=0
  "$@" <&0 &
  child=$!
  wait "$child" || status=$?
  child=
  return "$status"
}

build_if_stale() {
  # A newer jar is that of a build which did not reach the tools, perhaps for another release.
  if [[ -f $java_args && -z $(find "$root"/{pom.xml,patches} "$root"/hbase-mapreduce/{pom.xml,src} \
    "$root"/hbase-mapreduce/target/*.jar "$root"/dev-support/tools/{pom.xml,src} \
    -newer "$java_args" 2>&1) ]]; then
    return
  fi
  echo "Building with Maven. The first time, this downloads HBase and Hadoop." >&2
  if ! supervise mvn --batch-mode --quiet --file "$root/pom.xml" package -DskipTests \
    >"$scratch/build.log" 2>&1; then
    cat "$scratch/build.log" >&2
    exit 1
  fi
}

# launch [JAVA OPTION...] CLASS [ARGUMENT...]
launch() {
  build_if_stale
  supervise "${JAVA_HOME:+$JAVA_HOME/bin/}java" "@$java_args" -XX:-UsePerfData \
    -Djava.io.tmpdir="$scratch" -Dtest.build.data.basedirectory="$scratch" \
    -Dlog4j.configuration="file:$root/dev-support/log4j.properties" -Dlog.level=OFF "$@"
}
