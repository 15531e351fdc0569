"""Checked downloads, from an address or from the user's package index."""

import hashlib
import os
import shutil
from html.parser import HTMLParser
from optparse import Values
from pathlib import Path
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

import requests
from tqdm import tqdm

from semtag.errors import ResourceError

TIMEOUT_SECONDS = 120


def download(url: str, target: Path, sha256: str, session: requests.Session | None = None) -> None:
    _save(url, target, session)
    _verify(target, "sha256", sha256)


def download_with_published_digest(url: str, target: Path) -> None:
    """For a file with no pinned digest, whose maker publishes `URL.sha512`."""
    published = Path(f"{target}.sha512")
    _save(f"{url}.sha512", published)
    _save(url, target)
    _verify(target, "sha512", published.read_text("latin-1").strip().partition(" ")[0][:128])


def _save(url: str, target: Path, session: requests.Session | None = None) -> None:
    try:
        with (session or requests).get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
            response.raise_for_status()
            size = int(response.headers.get("Content-Length", 0)) or None
            progress = tqdm(
                desc=target.name, total=size, unit="B", unit_scale=True, disable=None, leave=False
            )
            with target.open("wb") as file, progress:
                for chunk in response.iter_content(1 << 20):
                    progress.update(file.write(chunk))
    except requests.RequestException as error:
        raise ResourceError(f"cannot fetch {target.name} from {_failure(url, error)}") from None


def _verify(file: Path, algorithm: str, expected: str) -> None:
    with file.open("rb") as content:
        found = hashlib.file_digest(content, algorithm).hexdigest()
    if found != expected:
        raise ResourceError(
            f"{file.name} is damaged or was replaced: its {algorithm} is {found}, not {expected!r}"
        )


def download_from_index(package: str, target: Path, sha256: str) -> None:
    """Look for the file where pip would: in its local folders, then in each index, by the simple API."""
    pip = _pip_options()
    for folder in pip.find_links:
        if (local := Path(folder, target.name)).is_file():
            shutil.copyfile(local, target)
            return _verify(target, "sha256", sha256)

    uv_index = os.environ.get("UV_DEFAULT_INDEX") or os.environ.get("UV_INDEX_URL")
    failures = []
    for index in [] if pip.no_index else [uv_index or pip.index_url, *pip.extra_index_urls]:
        with requests.Session() as session:
            session.verify, session.cert = pip.cert or True, pip.client_cert
            session.proxies = {"http": pip.proxy, "https": pip.proxy} if pip.proxy else {}
            try:
                url = _locate(session, f"{index.rstrip('/')}/{package}/", target.name)
            except requests.RequestException as error:
                failures.append(_failure(index, error))
                continue
            if url:
                return download(url, target, sha256, session)
            failures.append(f"{urlsplit(index).hostname} (not listed)")
    raise ResourceError(
        f"cannot fetch {target.name} from {', '.join(failures) or 'any index'}: set PIP_INDEX_URL to an index"
        " that has it, or PIP_FIND_LINKS to a folder that does"
    )


def _pip_options() -> Values:
    # Only pip knows how its files, variables and defaults combine.
    from pip._internal.commands import create_command

    return create_command("download").parse_args([])[0]


def _locate(session: requests.Session, page_url: str, filename: str) -> str | None:
    response = session.get(page_url, headers={"Accept": "text/html"}, timeout=TIMEOUT_SECONDS)
    response.raise_for_status()
    page = _Links()
    page.feed(response.text)
    urls = (urldefrag(urljoin(response.url, link)).url for link in page.links)
    return next((url for url in urls if unquote(urlsplit(url).path).endswith(f"/{filename}")), None)


class _Links(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.links: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a" and (link := dict(attrs).get("href")):
            self.links.append(link)


def _failure(url: str, error: requests.RequestException) -> str:
    """The host and the cause, without the password that an index's address may hold."""
    cause = type(error).__name__ if error.response is None else f"HTTP {error.response.status_code}"
    return f"{urlsplit(url).hostname} ({cause})"
