"""Finds the addresses at which phones could reach this computer. It connects to nothing."""

from ipaddress import IPv4Address, IPv4Network
from typing import NamedTuple

import ifaddr

# The networks of homes and of phones' hotspots, with the likeliest first. Virtual machines and
# containers mostly use the last.
_HOME_NETWORKS = tuple(map(IPv4Network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))
# Parts of the names of adapters that lead into a virtual machine or a VPN, and not into the room.
_VIRTUAL_ADAPTERS = (
    *("virtual", "vethernet", "vmware", "vmnet", "vbox", "virbr", "docker", "br-"),
    *("vpn", "tun", "tap", "wireguard", "wg"),
)


class Address(NamedTuple):
    ip: str
    # What the system calls the network adapter. It is empty if the user has named the address.
    adapter: str = ""

    @property
    def may_be_public(self) -> bool:
        """Tells whether the whole internet might reach this address."""
        return IPv4Address(self.ip).is_global

    @property
    def is_loopback(self) -> bool:
        return IPv4Address(self.ip).is_loopback


def own_addresses() -> list[Address]:
    """Returns this computer's addresses in its networks, with the likeliest for the room first."""
    addresses = []
    for adapter in ifaddr.get_adapters():
        for entry in adapter.ips:
            if isinstance(entry.ip, str) and _leads_to_a_network(IPv4Address(entry.ip)):
                addresses.append(Address(entry.ip, adapter.nice_name))
    return sorted(addresses, key=_unlikeliness)


def _leads_to_a_network(ip: IPv4Address) -> bool:
    # An adapter that has found no network gives itself a link-local address.
    return not (ip.is_loopback or ip.is_link_local or ip.is_unspecified)


def _unlikeliness(address: Address) -> tuple[bool, bool, int]:
    is_virtual = any(part in address.adapter.lower() for part in _VIRTUAL_ADAPTERS)
    ip = IPv4Address(address.ip)
    ranks = [rank for rank, network in enumerate(_HOME_NETWORKS) if ip in network]
    return address.may_be_public, is_virtual, min(ranks, default=len(_HOME_NETWORKS))
