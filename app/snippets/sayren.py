import hmac
import time
from collections.abc import Mapping


def verify(headers: Mapping[str, str], body: bytes, secret: str) -> bool:
    """body: the request's raw bytes."""
    parts = [part.partition("=") for part in headers.get("sayren-signature", "").split(",")]
    sent_at = next((value for name, _, value in parts if name == "t"), "")
    if not sent_at.isdecimal() or abs(time.time() - float(sent_at)) > 300:
        return False

    signed = f"{sent_at}.".encode() + body
    expected = hmac.new(secret.encode(), signed, "sha256").hexdigest().encode()
    # There are two signatures while a secret is being rotated.
    return any(hmac.compare_digest(value.encode(), expected) for name, _, value in parts if name == "v1")
