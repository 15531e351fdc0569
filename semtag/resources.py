"""The cache: files are fetched once and checked, and what is derived from them is built once."""

import hashlib
import math
import mmap
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
from numpy.lib import format as npy
from numpy.typing import NDArray

from semtag.errors import ResourceError

ARRAYS_FILE = "arrays.bin"


def home() -> Path:
    return Path(os.environ.get("SEMTAG_HOME") or platformdirs.user_cache_path("semtag")).absolute()


def cached(name: str, build: Callable[[Path], None]) -> Path:
    """The cache's folder `name`. Of several processes one calls `build` to fill it, and the others wait."""
    folder = home() / name
    if folder.is_dir():
        return folder

    from filelock import FileLock

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(f"{folder}.lock").acquire()
    except OSError as error:
        raise ResourceError(
            f"cannot write to {home()} ({error}): set SEMTAG_HOME to another folder"
        ) from error
    with lock:
        if not folder.is_dir():
            draft = Path(f"{folder}.partial")
            shutil.rmtree(draft, ignore_errors=True)  # left by a process that was killed
            draft.mkdir()
            try:
                build(draft)
                for file in draft.rglob("*"):
                    _flush(file)
                draft.rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    return folder


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def fetch(url: str, sha256: str) -> Path:
    """The file at `url`, downloaded on first use."""

    def build(folder: Path) -> None:
        from semtag.resources_download import download

        download(url, folder / filename, sha256)

    filename = url.rpartition("/")[2]
    return _downloaded(filename, sha256, build)


def fetch_from_index(package: str, filename: str, sha256: str) -> Path:
    """One file of a Python package, from the index that pip is set to use. Nothing in it is run."""

    def build(folder: Path) -> None:
        from semtag.resources_download import download_from_index

        download_from_index(package, folder / filename, sha256)

    return _downloaded(filename, sha256, build)


def adopt(file: Path) -> None:
    """Put a copy that was fetched by other means where `fetch` and `fetch_from_index` look first."""

    def build(folder: Path) -> None:
        shutil.copyfile(file, folder / file.name)

    _downloaded(file.name, hashlib.sha256(file.read_bytes()).hexdigest(), build)


def _downloaded(filename: str, sha256: str, build: Callable[[Path], None]) -> Path:
    return cached(f"downloads/{sha256[:16]}-{filename}", build) / filename


def save_arrays(folder: Path, **arrays: NDArray[Any]) -> None:
    """Write a folder's arrays to one file, as each mapped file holds a descriptor open.

    The file is a run of aligned .npy records, the first of which has the names of the others.
    """
    with (folder / ARRAYS_FILE).open("xb") as file:
        for array in (np.array(list(arrays), str), *arrays.values()):
            npy.write_array(file, np.asarray(array, order="C"), version=(1, 0), allow_pickle=False)
            file.write(bytes(-file.tell() % npy.ARRAY_ALIGN))


def load_arrays(folder: Path) -> dict[str, NDArray[Any]]:
    """A folder's arrays, memory-mapped and read-only."""
    try:
        with (folder / ARRAYS_FILE).open("rb") as file:
            mapped, arrays = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), []
            while file.tell() < len(mapped):
                npy.read_magic(file)
                shape, _, dtype = npy.read_array_header_1_0(file)
                arrays.append(np.frombuffer(mapped, dtype, math.prod(shape), file.tell()).reshape(shape))
                file.seek(arrays[-1].nbytes + -arrays[-1].nbytes % npy.ARRAY_ALIGN, os.SEEK_CUR)
        return dict(zip(arrays[0].tolist(), arrays[1:], strict=True))
    except (ValueError, FileNotFoundError) as error:
        raise ResourceError(f"{folder} is damaged ({error}): delete it, and it is built again") from error
