"""Where the server listens, and the address by which people reach it."""

import errno
import socket
import ssl
from dataclasses import dataclass
from ipaddress import ip_address, ip_network
from pathlib import Path
from urllib.parse import urlsplit

from woundtrack.core.errors import InputError

_EVERY_INTERFACE = ("", "0.0.0.0", "::")
_HOW = (
    "Either give it a certificate (--certificate FILE --key FILE --url https://NAME:PORT), or put "
    "it behind a TLS proxy (--proxy ITS_IP_ADDRESS --url https://NAME). See docs/running.md."
)


@dataclass(frozen=True)
class Site:
    """Cannot be made so that records would cross a network unencrypted."""

    host: str
    port: int
    certificate: Path | None = None
    key: Path | None = None
    proxy: str | None = None
    """The address or network from which a TLS proxy connects."""
    public_url: str | None = None

    def __post_init__(self) -> None:
        if self.certificate or self.key:
            _check_certificate(self.certificate, self.key)
        if self.proxy is not None:
            _check_proxy(self.proxy)
        if not self.is_secure and not _is_loopback(self.host):
            raise InputError(
                f"will not serve plain HTTP on {self.host or 'every address'}, where passwords and "
                f"records would cross the network unencrypted. {_HOW}"
            )
        if self.public_url is not None:
            _check_url(self.public_url)
            if not self.is_secure:
                raise InputError(f"--url is for serving over HTTPS. {_HOW}")
        elif self.proxy or self.host in _EVERY_INTERFACE:
            raise InputError("Add the address that people will open: --url https://NAME[:PORT].")

    def check_free(self) -> None:
        """Streamlit would only log that the port is not available."""
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            socket.create_server((self.host, self.port), family=family).close()
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
            raise InputError(
                f"Port {self.port} is in use. Stop the other server, or pass --port."
            ) from None

    @property
    def is_secure(self) -> bool:
        return bool(self.certificate or self.proxy)

    @property
    def url(self) -> str:
        """With no slash at its end."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        own = f"{'https' if self.is_secure else 'http'}://{host}:{self.port}"
        return (self.public_url or own).rstrip("/")

    @property
    def names(self) -> list[str]:
        """With any other allowed, a web page could point its own name at this machine."""
        name = urlsplit(self.url).hostname or ""
        return [name, "localhost"] if _is_loopback(name) else [name]

    @property
    def cookie_name(self) -> str:
        """Ports share cookies, so the demo would otherwise sign a clinic beside it out."""
        return f"{'__Host-' * self.is_secure}woundtrack-{urlsplit(self.url).port or 443}"


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def _check_certificate(certificate: Path | None, key: Path | None) -> None:
    if not (certificate and key):
        raise InputError("Give --certificate and --key together.")
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    except OSError as error:
        raise InputError(
            f"cannot use {certificate} with {key} ({error.strerror}). They must be a certificate "
            "and its own key, in PEM format, with no passphrase."
        ) from None


def _check_proxy(proxy: str) -> None:
    try:
        is_anyone = ip_network(proxy).prefixlen == 0
    except ValueError:
        is_anyone = True
    if is_anyone:
        raise InputError("--proxy is the proxy's own IP address or network, such as 127.0.0.1.")


def _check_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        is_bare = url.rstrip("/") == f"https://{parts.netloc}" and parts.username is None
        if is_bare and parts.hostname and parts.port != 0 and url.isascii():
            return
    except ValueError:
        pass
    raise InputError("--url is https://NAME or https://NAME:PORT, with no path.")
