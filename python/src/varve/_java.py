"""Starts the Java runtime that came with the package."""

import fcntl
import importlib.util
import os
import shlex
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

from varve._errors import InterfaceError

HOME = Path(__file__).parent
MAIN = "io.varve.cli.Main"


def environment() -> dict[str, str]:
    """Java takes the encoding of file names and arguments from the locale."""
    return {**os.environ, "LC_ALL": "C.UTF-8"}


def command(*properties: str) -> list[str]:
    """What starts the command line, up to its arguments."""
    package = importlib.util.find_spec("varve_runtime")
    if package is None or package.origin is None:
        raise InterfaceError("Varve's Java runtime is missing; install the wheel varve-runtime")
    runtime = Path(package.origin).parent
    jars = [*sorted((HOME / "lib").glob("*.jar")), *runtime.glob("*.jar")]
    java = [
        str(runtime / "jre/bin/java"),
        *("-Xlog:disable", "-XX:+UseSerialGC", "--enable-native-access=ALL-UNNAMED"),
        "-Dsun.misc.unsafe.memory.access=allow",
        *("-cp", os.pathsep.join(map(str, jars))),
    ]
    options = shlex.split(os.environ.get("VARVE_JAVA_OPTS", ""))
    return [*java, f"-XX:SharedArchiveFile={_prepared(java, jars)}", *properties, *options, MAIN]


def _prepared(java: list[str], jars: list[Path]) -> Path:
    """The classes of one run of the main jobs, which the JVM maps instead of loading."""
    stamp = zlib.crc32(repr([(jar, jar.stat().st_mtime_ns) for jar in jars]).encode())
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
    archive = cache / "varve" / f"python-{stamp}" / "classes.jsa"
    ready = archive.with_name("ready")
    try:
        archive.parent.mkdir(parents=True, exist_ok=True)
        with archive.with_name("lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not ready.exists():
                _train(java, archive)
                ready.touch()
    except OSError:
        pass  # Varve runs without it, too.
    return archive


def _train(java: list[str], archive: Path) -> None:
    with tempfile.TemporaryDirectory() as lake:
        job = [MAIN, "--engine=duckdb", f"--lake={lake}", "sql", "-f", "training.sql"]
        subprocess.run(
            [*java, f"-XX:ArchiveClassesAtExit={archive}", *job],
            cwd=HOME,
            env=environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )


def main() -> None:
    """The `varve` command."""
    java = command(f"-Dvarve.terminal={os.isatty(2)}", f"-Dvarve.interactive={os.isatty(0)}")
    os.execve(java[0], [*java, *sys.argv[1:]], environment())
