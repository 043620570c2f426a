"""What every connection to a server has: a verified certificate, and a time limit."""

import ssl

import truststore

TIME_LIMIT_SECONDS = 30


def verifying_context(ca_file: str = "") -> ssl.SSLContext:
    """Returns a context that trusts only `ca_file`, or without one what the system trusts."""
    if ca_file:
        return ssl.create_default_context(cafile=ca_file)
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
