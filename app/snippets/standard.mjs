import { createHmac, timingSafeEqual } from "node:crypto";

// body: the request's raw bytes.
export function verify(headers, body, secret) {
  const time = headers["webhook-timestamp"];
  if (!(Math.abs(Date.now() / 1000 - Number(time)) <= 300)) return false;

  const key = Buffer.from(secret.replace("whsec_", ""), "base64");
  const mac = createHmac("sha256", key).update(`${headers["webhook-id"]}.${time}.`).update(body);
  const expected = Buffer.from(`v1,${mac.digest("base64")}`);
  // There are two signatures while a secret is being rotated.
  return (headers["webhook-signature"] ?? "")
    .split(" ")
    .map((given) => Buffer.from(given))
    .some((given) => given.length === expected.length && timingSafeEqual(given, expected));
}
