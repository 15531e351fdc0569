"""Keeps a public feed from sending the poller to a private address."""

import ipaddress
import socket

from aiohttp.abc import AbstractResolver, ResolveResult
from aiohttp.resolver import ThreadedResolver

NAT64 = ipaddress.ip_network("64:ff9b::/96")
IPV4_COMPATIBLE = ipaddress.ip_network("::/96")


class PrivateAddress(OSError):
    """A redirect that is not followed."""


def is_public(host: str) -> bool:
    address = ipaddress.ip_address(host)
    if isinstance(address, ipaddress.IPv6Address):
        if address.is_site_local:
            return False
        if address in NAT64 or address in IPV4_COMPATIBLE:
            address = ipaddress.IPv4Address(address.packed[-4:])
        else:
            address = address.ipv4_mapped or address.sixtofour or address
    return address.is_global and not address.is_multicast


class Guard(AbstractResolver):
    """The resolver for one request and its redirects. Once a hop is public, all later ones must be.

    The connection gets the very addresses that were checked, so a name cannot change in between.
    """

    def __init__(self) -> None:
        self._resolver = ThreadedResolver()
        self._addresses: list[ResolveResult] = []
        self._been_public = False

    async def admit(self, host: str, port: int) -> None:
        """Call before each hop: aiohttp would not ask its resolver about a host that is a number."""
        addresses = await self._resolver.resolve(host, port, socket.AF_UNSPEC)
        public = [address for address in addresses if is_public(address["host"])]
        if self._been_public and not public:
            raise PrivateAddress(f"a public feed redirects to the private address {host}")
        self._addresses = public if self._been_public else addresses
        self._been_public |= bool(public)

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        return self._addresses

    async def close(self) -> None:
        await self._resolver.close()
