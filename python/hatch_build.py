"""Puts Varve's jars and a Java runtime into a wheel. It needs the checkout, a JDK and Maven.

The wheel is whole, unless VARVE_SPLIT is set. It then leaves the runtime to the wheel
varve-runtime, so that each stays under PyPI's limit of 100 MB.
"""

import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

CHECKOUT = Path(__file__).resolve().parent.parent
MODULES = [
    *(f"java.{name}" for name in ("base", "sql", "naming", "management", "logging", "xml")),
    *(f"java.{name}" for name in ("net.http", "desktop", "security.jgss", "security.sasl")),
    *(f"jdk.{name}" for name in ("unsupported", "crypto.ec", "charsets", "management", "net")),
    *(f"jdk.{name}" for name in ("localedata", "httpserver")),
]
MAC = sys.platform == "darwin"
ARM = platform.machine() in ("arm64", "aarch64")
NATIVE = r".*\.(so|dll|dylib|jnilib|a)$"
OWN_PLATFORM = (
    f".*/({'mac|darwin' if MAC else 'linux'})/({'aarch64' if ARM else 'x86_64|amd64'})/.*"
)
DUCKDB = f"libduckdb_java.so_{'macos' if MAC else 'linux'}_{'arm64' if ARM else 'amd64'}"

# What is kept of a jar. Of Hadoop, Parquet uses only the settings and the codecs.
KEPT = {
    "duckdb_jdbc": r"(?!libduckdb).*",
    "hadoop-client-api": r"core-default.xml|META-INF/[A-Z.a-z]+$"
    r"|org/apache/hadoop/(?!yarn|hdfs|ipc|ha/).*",
    "hadoop-client-runtime": r"META-INF/[A-Z.a-z]+$"
    r"|org/apache/hadoop/thirdparty/com/google/common/.*"
    r"|org/apache/hadoop/shaded/(com/ctc|org/codehaus/stax2"
    r"|org/apache/commons/(collections4?|lang3|io))/.*",
    **dict.fromkeys(("sqlite-jdbc", "snappy-java", "zstd-jni"), f"(?!{NATIVE}).*|{OWN_PLATFORM}"),
}


def built_jars() -> list[Path]:
    subprocess.run([CHECKOUT / "varve", "--version"], check=True)
    built = CHECKOUT / "varve-cli/target/launcher"
    return [built / "varve-cli.jar", *map(Path, (built / "classpath").read_text().split(":"))]


def copy_jar(jar: Path, folder: Path) -> None:
    kept = next((kept for name, kept in KEPT.items() if jar.name.startswith(name)), None)
    if kept is None:
        shutil.copy(jar, folder)
        return
    with zipfile.ZipFile(jar) as whole, zipfile.ZipFile(folder / jar.name, "w") as part:
        for entry in whole.infolist():
            if re.fullmatch(kept, entry.filename, re.IGNORECASE):
                part.writestr(entry, whole.read(entry))


def add_library(folder: Path, jars: list[Path]) -> None:
    (folder / "lib").mkdir(parents=True)
    for jar in jars:
        if not jar.name.startswith("duckdb_jdbc"):
            copy_jar(jar, folder / "lib")
    shutil.copy(CHECKOUT / "varve-cli/src/main/launcher/training.sql", folder)
    shutil.copy(CHECKOUT / "LICENSE", folder)
    shutil.copytree(CHECKOUT / "examples/loans", folder / "examples/loans")


def add_runtime(folder: Path, jars: list[Path]) -> None:
    home = os.environ.get("JAVA_HOME")
    jlink = Path(home, "bin/jlink") if home else "jlink"
    options = ["--strip-java-debug-attributes", "--no-header-files", "--no-man-pages"]
    modules = ["--add-modules", ",".join(MODULES), "--include-locales=en"]
    subprocess.run([jlink, *options, *modules, "--output", folder / "jre"], check=True)
    subprocess.run([folder / "jre/bin/java", "-Xshare:dump"], check=True, capture_output=True)
    # The driver loads a library that lies beside its jar, and otherwise unpacks one at each start.
    driver = next(jar for jar in jars if jar.name.startswith("duckdb_jdbc"))
    copy_jar(driver, folder)
    with zipfile.ZipFile(driver) as whole:
        whole.extract(DUCKDB, folder)
    (folder / "__init__.py").touch()


class Dependencies(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        runtime = [f"varve-runtime=={metadata['version']}"] if "VARVE_SPLIT" in os.environ else []
        metadata["dependencies"] = ["pyarrow>=18", "tqdm>=4.60", *runtime]


class Java(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        folder = Path(self.scratch.name)
        jars = built_jars()
        if self.metadata.name == "varve":
            add_library(folder / "varve", jars)
        if self.metadata.name != "varve" or "VARVE_SPLIT" not in os.environ:
            add_runtime(folder / "varve_runtime", jars)
        for file in folder.rglob("*"):
            if file.is_file():
                build_data["force_include"][str(file)] = str(file.relative_to(folder))
        here = re.sub(r"\W", "_", sysconfig.get_platform())
        build_data["tag"] = "py3-none-" + os.environ.get("VARVE_PLATFORM_TAG", here)
        build_data["pure_python"] = False
