# shellcheck shell=bash
# What the checkout's ./varve and the archive's bin/varve share. They source it with their own
# arguments, and set $home (which has examples/), $cache and $classpath before calling a function.

training=$(dirname "${BASH_SOURCE[0]}")/training.sql
java=${JAVA_HOME:+$JAVA_HOME/bin/}java

fail() {
  printf 'error: %s\n  next: %s\n' "$2" "$3" >&2
  exit "$1"
}

command -v "$java" >/dev/null || fail 3 "there is no $java" "install Java 17 or later"
# Java takes the encoding of file names and arguments from the locale.
[ "$(locale charmap 2>/dev/null)" = UTF-8 ] || export LC_ALL=C.UTF-8

engine=${VARVE_ENGINE:-}
previous=
for argument in "$@"; do
  case $argument in
    --) break ;;
    --engine=*) engine=${argument#*=} ;;
    *) if [ "$previous" = --engine ]; then engine=$argument; fi ;;
  esac
  previous=$argument
done

case $engine in
  [Ss][Pp][Aa][Rr][Kk])
    engine=spark
    # Spark logs nothing, and may reach into the JDK as its own scripts let it.
    options=(-XX:+UseParallelGC -XX:ReservedCodeCacheSize=256m -Dlog4j2.level=off
      -Dslf4j.provider=org.slf4j.nop.NOPServiceProvider -Dslf4j.internal.verbosity=warn)
    for package in java.{lang,lang.invoke,lang.reflect,io,net,nio,util,util.concurrent} \
      sun.{nio.ch,nio.cs,util.calendar}; do
      options+=("--add-opens=java.base/$package=ALL-UNNAMED")
    done
    ;;
  *)
    engine=duckdb
    options=(-XX:+UseSerialGC)
    ;;
esac

# Runs a command while no other launcher does, where the system has flock.
alone() {
  (
    if command -v flock >/dev/null; then flock 9; fi
    "$@"
  ) 9>"$cache/lock"
}

# Fills the cache with what makes later starts quick. Varve runs without any of it, too.
prepare() {
  unpack_duckdb || true
  rm -rf "$cache/$engine.jsa" "$cache/lake"
  # One run of the main jobs, whose classes the JVM then maps instead of loading.
  (cd "$home" && "$java" -XX:ArchiveClassesAtExit="$cache/$engine.jsa" "${options[@]}" -cp "$(quick_classpath)" \
    io.varve.cli.Main --engine $engine --lake "$cache/lake" sql -f "$training") </dev/null >"$cache/training.log" 2>&1 || true
  rm -rf "$cache/lake"
}

driver() {
  tr : '\n' <<<"$classpath" | grep -F /duckdb_jdbc-
}

# DuckDB's driver unpacks its native library at every start, unless it finds it beside its jar instead.
unpack_duckdb() {
  local jar=${JAVA_HOME:+$JAVA_HOME/bin/}jar whole own system processor
  whole=$(driver)
  own=$cache/${whole##*/}.d
  case $(uname -s) in Darwin) system=macos ;; *) system=linux ;; esac
  case $(uname -m) in arm64 | aarch64) processor=arm64 ;; *) processor=amd64 ;; esac
  [ -f "$own/driver.jar" ] || (
    command -v "$jar" >/dev/null && mkdir -p "$own" && cd "$own" &&
      "$jar" xf "$whole" org META-INF "libduckdb_java.so_${system}_$processor" &&
      [ -f "libduckdb_java.so_${system}_$processor" ] &&
      "$jar" cfm draft.jar META-INF/MANIFEST.MF org META-INF/services && mv draft.jar driver.jar
  )
}

quick_classpath() {
  local whole own
  whole=$(driver)
  own=$cache/${whole##*/}.d/driver.jar
  if [ ! -f "$own" ]; then own=$whole; fi
  printf %s "${classpath%%"$whole"*}$own${classpath#*"$whole"}"
}

launch() {
  local terminal=false interactive=false
  if [ -t 2 ]; then terminal=true; fi
  if [ -t 0 ]; then interactive=true; fi
  # shellcheck disable=SC2086
  exec "$java" -XX:SharedArchiveFile="$cache/$engine.jsa" -Xlog:disable "${options[@]}" \
    -Dvarve.terminal=$terminal -Dvarve.interactive=$interactive \
    ${VARVE_JAVA_OPTS:-} -cp "$(quick_classpath)" io.varve.cli.Main "$@"
}
