"""The web service's own settings."""

import ipaddress
from dataclasses import dataclass, field

from semtag.errors import SemtagError

from ..settings import Variables


@dataclass(frozen=True, kw_only=True)
class WebSettings(Variables):
    web_host: str = "127.0.0.1"
    web_port: int = 18080
    web_token: str | None = field(default=None, repr=False)
    web_articles: int = 100_000
    web_index_mb: int = 1000

    def __post_init__(self) -> None:
        self._require("web_port", self.web_port < 1 << 16, "at most 65535")
        if not self.web_token and not is_loopback(self.web_host):
            raise SemtagError(
                f"others can reach SEMTAG_WEB_HOST={self.web_host}: set SEMTAG_WEB_TOKEN to a secret"
            )

    @property
    def address(self) -> str:
        host = f"[{self.web_host}]" if ":" in self.web_host else self.web_host
        return f"http://{host}:{self.web_port}/"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
