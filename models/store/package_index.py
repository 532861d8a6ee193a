"""Downloads one file of a package from where pip would. pip itself would run the `setup.py` of a source package."""

import ast
import hashlib
import os
import ssl
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import cast

import httpx2
import truststore
from unearth import PackageFinder
from unearth.auth import MultiDomainBasicAuth
from unearth.fetchers import Fetcher, PyPIClient

from ...records.files import replacing


def download(requirement: str, sha256: str, target: Path) -> None:
    """Fetch the package's file that has this hash, whichever platform it is for. Raises LookupError if none is had."""
    settings, cause = _pip_settings(), "no index lists it"
    with _client(settings) as client:
        for finder in _finders(client, settings):
            try:
                for package in finder.find_matches(requirement, hashes={"sha256": [sha256]}):
                    with replacing(target) as draft, client.get_stream(package.link.normalized) as response:
                        digest = hashlib.sha256()
                        with draft.open("wb") as file:
                            for chunk in response.raise_for_status().iter_bytes():
                                digest.update(chunk)
                                file.write(chunk)
                        if digest.hexdigest() != sha256:
                            raise httpx2.HTTPError("it does not match its checksum")
                    return
            except httpx2.HTTPStatusError as error:  # whose own text has the address, and so any password in it
                cause = f"the index answered {error.response.status_code}"
            except httpx2.HTTPError as error:
                cause = str(error) or type(error).__name__
    raise LookupError(cause)


def _pip_settings() -> dict[str, str]:
    """What `pip download` would go by: its files' global section, then its own, then the environment."""
    command = [sys.executable, "-P", "-m", "pip", "config", "list"]
    environment = os.environ | {"PIP_QUIET": "0", "PYTHONUTF8": "1"}
    listed = subprocess.run(command, capture_output=True, encoding="utf-8", env=environment, check=False).stdout
    entries = [line.partition("=") for line in listed.splitlines()]
    return {
        key.removeprefix(section): ast.literal_eval(value)
        for section in ("global.", "download.", ":env:.")
        for key, _, value in entries
        if key.startswith(section)
    }


def _client(settings: dict[str, str]) -> PyPIClient:
    certificates = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if bundle := settings.get("cert") or os.environ.get("REQUESTS_CA_BUNDLE"):
        certificates.load_verify_locations(Path(bundle).expanduser())
    if own := settings.get("client-cert"):
        certificates.load_cert_chain(Path(own).expanduser())
    proxy = settings.get("proxy") or None
    return PyPIClient(
        trusted_hosts=settings.get("trusted-host", "").split(),
        verify=certificates,
        proxy=proxy if proxy is None or "://" in proxy else f"http://{proxy}",
        timeout=float(settings.get("timeout") or settings.get("default-timeout") or 60),
        follow_redirects=True,
    )


def _finders(client: PyPIClient, settings: dict[str, str]) -> Iterator[PackageFinder]:
    """One for each place, so that one that is down does not hide the others."""
    indexes = [settings.get("index-url") or PackageFinder().sources[0]["url"]]
    indexes += settings.get("extra-index-url", "").split()
    client.auth = MultiDomainBasicAuth(prompting=False, index_urls=indexes)
    session = cast(Fetcher, client)
    for link in map(os.path.expanduser, settings.get("find-links", "").split()):
        if "://" in link or Path(link).exists():
            yield PackageFinder(session, find_links=[link], ignore_compatibility=True)
    if settings.get("no-index", "").lower() not in ("1", "true", "yes", "on", "y", "t"):
        yield from (PackageFinder(session, index_urls=[index], ignore_compatibility=True) for index in indexes)
