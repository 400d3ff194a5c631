"""The certificate for TLS: the host's own, or one that is made here and kept."""

import ipaddress
import socket
import ssl
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from kibitz.core.errors import FileFormatError
from kibitz.core.io import files

_LIFE, _LAST_DAYS = timedelta(days=800), timedelta(days=30)  # Apple's systems allow 825


@dataclass(frozen=True)
class Certificate:
    file: Path
    key: Path
    fingerprint: str  # SHA-256, as browsers show it


def given(file: Path, key: Path | None) -> Certificate:
    """Without a `key`, the one file holds both."""
    found, key = _read(file), key or file
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(file, key, password="")
    except ssl.SSLError:
        raise FileFormatError(
            f"{key}: this does not hold the certificate's key, in PEM and with no password; "
            "give that file as --key"
        ) from None
    except OSError as error:
        raise FileFormatError(f"{key}: {files.reason(error)}") from None
    return Certificate(file, key, found.fingerprint(hashes.SHA256()).hex(":").upper())


def own(name: str) -> Certificate:
    """It is made again only if it nearly has expired, or lacks the name, so that browsers that
    have accepted it go on doing so."""
    path = files.data_folder() / "certificate.pem"
    names = [_general(x) for x in (name, "localhost", "127.0.0.1", "::1")]
    if files.exists(path):
        old = _read(path)
        had = [y for x in old.extensions if isinstance(x.value, _Names) for y in x.value]
        if names[0] in had and datetime.now(UTC) + _LAST_DAYS < old.not_valid_after_utc:
            return given(path, None)
        names += had
    files.write_atomically(path, _made(list(dict.fromkeys(names))), private=True)
    return given(path, None)


_Names = x509.SubjectAlternativeName


def _general(name: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(name))
    except ValueError:
        return x509.DNSName(name.encode("idna").decode())


def _read(path: Path) -> x509.Certificate:
    data = files.read_bytes(path, files.MEGABYTE, "a certificate")
    try:
        return x509.load_pem_x509_certificates(data)[0]
    except ValueError:
        raise FileFormatError(f"{path}: this does not hold a certificate in PEM") from None


def _made(names: list[x509.GeneralName]) -> list[bytes]:
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    title = f"Kibitz at {socket.gethostname()}".encode()[:64].decode(errors="ignore")
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, title)])
    serial, since = x509.random_serial_number(), now - timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), serial, since, now + _LIFE)
        .add_extension(_Names(names), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([x509.OID_SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    return [
        certificate.public_bytes(pem),
        key.private_bytes(pem, form, serialization.NoEncryption()),
    ]
