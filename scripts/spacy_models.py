"""Install spaCy models from conda-forge into this environment: python scripts/spacy_models.py NAME..."""

import asyncio
import shutil
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path

import rattler
import rattler.package_streaming


async def install(name: str) -> None:
    package = f"spacy-model-{name}"
    found = await rattler.Gateway().query(["conda-forge"], ["noarch"], [f"{package} 3.8.*"], recursive=False)
    record = max((record for records in found for record in records), key=lambda record: record.version)
    with tempfile.TemporaryDirectory() as folder:
        await rattler.package_streaming.download_and_extract(rattler.Client(), record.url, Path(folder))
        shutil.copytree(Path(folder, "site-packages"), sysconfig.get_path("purelib"), dirs_exist_ok=True)


if __name__ == "__main__":
    for model in sys.argv[1:]:
        if not find_spec(model):
            asyncio.run(install(model))
