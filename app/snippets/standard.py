import base64
import hmac
import time
from collections.abc import Mapping


def verify(headers: Mapping[str, str], body: bytes, secret: str) -> bool:
    """body: the request's raw bytes."""
    sent_at = headers.get("webhook-timestamp", "")
    if not sent_at.isdecimal() or abs(time.time() - float(sent_at)) > 300:
        return False

    key = base64.b64decode(secret.removeprefix("whsec_"))
    signed = f"{headers.get('webhook-id', '')}.{sent_at}.".encode() + body
    expected = b"v1," + base64.b64encode(hmac.digest(key, signed, "sha256"))
    # There are two signatures while a secret is being rotated.
    return any(hmac.compare_digest(given.encode(), expected) for given in headers.get("webhook-signature", "").split())
