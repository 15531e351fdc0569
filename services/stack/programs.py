"""Redis, Java and Kafka: taken from PATH where they are there, else fetched once into the cache."""

import asyncio
import logging
import os
import re
import shutil
import subprocess
from importlib.resources import files
from pathlib import Path

from filelock import FileLock

from semtag.errors import ResourceError
from semtag.resources import cached, home

KAFKA_VERSION = "4.1.2"
_COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"

log = logging.getLogger(__name__)


def redis_server() -> Path:
    return _on_path("redis-server", "--version", oldest=7) or fetched("redis-server", "redis-server>=7")


def java() -> Path:
    return _on_path("java", "-version", oldest=17) or fetched("java", "openjdk=21")


def kafka_jars() -> Path:
    return cached(f"kafka-{KAFKA_VERSION}", _fetch_kafka) / "jars"


def _on_path(program: str, version_flag: str, oldest: int) -> Path | None:
    if (found := shutil.which(program)) is None:
        return None
    answer = subprocess.run([found, version_flag], capture_output=True, text=True)
    major = re.search(r'(?:v=|version ")(\d+)', answer.stdout + answer.stderr)
    return Path(found) if major and int(major[1]) >= oldest else None


def fetched(program: str, package: str) -> Path:
    # A conda prefix cannot be moved, so it is installed in place and marked when it is whole.
    prefix = home() / "programs" / program
    prefix.mkdir(parents=True, exist_ok=True)
    with FileLock(prefix / "lock"):
        if not (prefix / "installed").exists():
            log.info("fetching %s from conda-forge, once", program)
            try:
                asyncio.run(_install(package, prefix))
            except Exception as error:  # rattler's errors have no common base
                raise ResourceError(
                    f"{program} could not be fetched from conda-forge ({str(error).splitlines()[0]}); "
                    f"install {package} and put it on PATH"
                ) from error
            (prefix / "installed").touch()
    return prefix / "bin" / program


async def _install(package: str, prefix: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"], [package], virtual_packages=rattler.VirtualPackage.detect()
    )
    if package == "maven":  # without the Java that it depends on: we bring one
        records = [record for record in records if record.name.normalized == package]
    await rattler.install(records, prefix, show_progress=False)


def _fetch_kafka(folder: Path) -> None:
    maven = shutil.which("mvn") or fetched("mvn", "maven")
    log.info("fetching Apache Kafka %s through Maven, once", KAFKA_VERSION)
    (folder / "pom.xml").write_bytes((files("semtag_services") / "data" / "kafka-pom.xml").read_bytes())
    options = ["--batch-mode", "--quiet", "--strict-checksums", f"-Dkafka.version={KAFKA_VERSION}"]
    answer = subprocess.run(
        [maven, *options, _COPY_JARS, "-DincludeScope=runtime", "-DoutputDirectory=jars"],
        cwd=folder,
        env=os.environ | {"JAVA_HOME": "", "PATH": f"{java().parent}{os.pathsep}{os.environ['PATH']}"},
        capture_output=True,
        text=True,
    )
    if answer.returncode:
        cause = (answer.stdout + answer.stderr).strip().partition("\n")[0]
        raise ResourceError(f"Maven could not fetch Kafka; check its mirror in ~/.m2/settings.xml: {cause}")
