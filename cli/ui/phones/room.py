"""What the page holds for the phones: their listener, their keys, and who is there."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from flask import Flask

from cli.ui.home import Home
from cli.ui.phones.addresses import Address, own_addresses
from cli.ui.phones.app import create_app
from cli.ui.phones.door import Door
from cli.ui.phones.keys import Keys
from cli.ui.phones.listener import Listener
from cli.ui.wording import PageWording


class Room:
    """Is shared by all threads. Nothing listens until `switch_on` is called."""

    def __init__(self, home: Home, open_folder: Callable[[], Path | None]) -> None:
        self._home = home
        self.keys = Keys(home.preferences_file.with_name("phone-keys.json"))
        self.door = Door(self.keys, open_folder)
        self.listener: Listener | None = None
        # What the command was told. The page then offers no other address.
        self.named_ip: str | None = None
        self.named_port: int | None = None
        self._lock = threading.Lock()

    def addresses(self) -> list[Address]:
        """Returns the addresses to choose from. That of last time is first, if it is still ours."""
        if self.named_ip:
            return [Address(self.named_ip)]
        last_ip = self._home.preferences().phones_ip
        return sorted(own_addresses(), key=lambda address: address.ip != last_ip)

    def switch_on(self, say: PageWording, chosen_ip: str = "") -> Listener:
        """Listens on the chosen address, or else on the likeliest, in place of any other."""
        ip = self._ip_for(chosen_ip, say)
        with self._lock:
            if self.listener and self.listener.ip == ip:
                return self.listener
            try:
                listener = self._listen_on(ip)
            except OSError as error:
                raise say.refusal("phones.cannot_listen", address=ip) from error
            self._replace_listener(listener)
        # A phone finds the table again after a restart only if address and port are the same.
        with suppress(OSError), self._home.changing_preferences() as preferences:
            preferences.phones_ip = listener.ip
            preferences.phones_port = listener.port
        return listener

    def switch_off(self) -> None:
        with self._lock:
            self._replace_listener(None)

    def _ip_for(self, chosen_ip: str, say: PageWording) -> str:
        offered = self.addresses()
        if not offered:
            raise say.refusal("phones.no_network")
        if chosen_ip:
            if chosen_ip not in [address.ip for address in offered]:
                raise say.refusal("phones.address_is_gone")
            return chosen_ip
        for address in offered:
            if self.named_ip or not address.may_be_public:
                return address.ip
        raise say.refusal("phones.only_public")

    def _listen_on(self, ip: str) -> Listener:
        """Opens the port that was asked for, or else that of last time, or else any."""
        if self.named_port is not None:
            return Listener(ip, self.named_port, self._app_at)
        with suppress(OSError):
            return Listener(ip, self._home.preferences().phones_port, self._app_at)
        return Listener(ip, 0, self._app_at)

    def _app_at(self, origin: str) -> Flask:
        return create_app(self.door, origin)

    def _replace_listener(self, listener: Listener | None) -> None:
        former = self.listener
        self.listener = listener
        if former:
            former.close()
