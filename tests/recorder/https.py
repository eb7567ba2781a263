"""A server on loopback that the API server can call."""

from __future__ import annotations

import ssl
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from lab import Lab


@contextmanager
def https_server(lab: Lab, handler: type[BaseHTTPRequestHandler]) -> Iterator[tuple[int, Path]]:
    """Yields its port and its certificate."""
    key, certificate = lab.folder / "webhook.key", lab.folder / "webhook.crt"
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out",
         certificate, "-subj", "/CN=webhook", "-addext", "subjectAltName=IP:127.0.0.1"],
        check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.server_port, certificate
        finally:
            server.shutdown()
