import { createHmac, timingSafeEqual } from "node:crypto";

// body: the request's raw bytes.
export function verify(headers, body, secret) {
  const parts = (headers["sayren-signature"] ?? "").split(",");
  const values = (name) => parts.filter((part) => part.startsWith(name)).map((part) => part.slice(name.length));
  const [time] = values("t=");
  if (!(Math.abs(Date.now() / 1000 - Number(time)) <= 300)) return false;

  const mac = createHmac("sha256", secret).update(`${time}.`).update(body);
  const expected = Buffer.from(mac.digest("hex"));
  // There are two signatures while a secret is being rotated.
  return values("v1=")
    .map((given) => Buffer.from(given))
    .some((given) => given.length === expected.length && timingSafeEqual(given, expected));
}
