"""TLS, the token, and a proxy. No test listens anywhere but on loopback."""

import hashlib
import ssl
from datetime import timedelta

import httpx
import pytest

from kibitz.core.errors import InputError
from kibitz.web.server import certificates
from kibitz.web.server.access import Access
from tests.web.support import TOKEN

pytestmark = pytest.mark.usefixtures("home")


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.7", "club.example.org"])
def test_tls_is_the_default_wherever_others_can_connect(host):
    access = Access(host, TOKEN)
    certificate = access.certificate()
    assert access.address(8642, bool(certificate)).startswith("https://")
    assert certificate.file.stat().st_mode & 0o077 == 0
    assert access.certificate() == certificate
    assert Access("127.0.0.1").certificate() is Access("localhost").certificate() is None


def test_a_certificate_is_made_again_only_for_a_new_name_or_its_age(monkeypatch):
    first, second = certificates.own("a.example"), certificates.own("b.example")
    assert first != second == certificates.own("a.example")
    monkeypatch.setattr(certificates, "_LAST_DAYS", timedelta(days=900))
    assert certificates.own("a.example") != second


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"host": "0.0.0.0"}, "needs a --token"),
        ({"url": "https://club.example.org"}, "needs a --token"),
        ({"host": "0.0.0.0", "token": TOKEN, "tls": False}, "in the clear"),
        ({"url": "http://club.example.org", "token": TOKEN}, "--url is like"),
        ({"url": "https://example.org/club", "token": TOKEN}, "--url is like"),
        ({"key": "key.pem"}, "needs the --cert"),
    ],
)
def test_what_is_unsafe_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        Access(**options)


def test_the_hosts_own_certificate(write, tmp_path):
    made = certificates.own("a.example")
    public, begin, private = made.file.read_text().partition("-----BEGIN PRIVATE")
    cert, key = write("cert.pem", public), write("key.pem", begin + private)
    assert Access(cert=cert, key=key).certificate().fingerprint == made.fingerprint
    for options, cause in [
        ({"cert": cert}, "certificate's key"),
        ({"cert": cert, "key": certificates.own("b.example").file}, "certificate's key"),
        ({"cert": cert, "key": tmp_path / "absent"}, "absent"),
        ({"cert": key}, "does not hold a certificate"),
    ]:
        with pytest.raises(InputError, match=cause):
            Access(**options).certificate()


def test_the_printed_fingerprint_is_the_one_served(networked):
    served = ssl.PEM_cert_to_DER_cert(ssl.get_server_certificate(("127.0.0.1", networked.port)))
    assert networked.fingerprint == hashlib.sha256(served).digest().hex(":").upper()
    with pytest.raises(httpx.TransportError):
        httpx.get(networked.url.replace("https", "http"), trust_env=False)


def test_the_token_becomes_a_cookie(networked):
    with networked.client() as client:
        for path in "/", "/api/lexicons", "/?token=wrong":
            assert client.get(path).status_code == 401
        assert client.post("/enter", headers={"authorization": "Bearer wrong"}).status_code == 401
        cookie = client.get(networked.address).headers["set-cookie"]
        assert "Secure" in cookie and "HttpOnly" in cookie
        assert client.get("/api/lexicons").status_code == 200
