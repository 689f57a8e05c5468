// A receiver for the `maple` profile, written from the signature table alone.
//
// Usage: node maple.mjs ENDPOINT_FILE [CERTIFICATE_FILE KEY_FILE]
//
// It prints its port, and then a line for each request. ENDPOINT_FILE is read with each request, and
// holds {"id", "url", "secret"}: the endpoint can be registered only once the port is known.

import { createHmac, timingSafeEqual } from "node:crypto";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";

const TOLERANCE_SECONDS = 300;
const [endpointFile, certificateFile, keyFile] = process.argv.slice(2);

function verify(headers, body) {
  const { id, url, secret } = JSON.parse(readFileSync(endpointFile, "utf8"));
  const parts = (headers["maple-webhook-signature"] ?? "").split(",").map((part) => part.split("="));
  const time = parts.find(([name]) => name === "t")?.[1];
  if (!(Math.abs(Date.now() / 1000 - Number(time)) <= TOLERANCE_SECONDS)) return false;
  const expected = Buffer.from(createHmac("sha256", secret).update(`${time}.${id}.${url}.`).update(body).digest("hex"));
  return parts.some(([name, value = ""]) => {
    const given = Buffer.from(value);
    return name === "v1" && given.length === expected.length && timingSafeEqual(given, expected);
  });
}

async function handle(request, response) {
  const chunks = [];
  for await (const chunk of request) chunks.push(chunk);
  const verified = verify(request.headers, Buffer.concat(chunks));
  console.log(`${verified ? "verified" : "refused"} ${request.headers["maple-webhook-id"]}`);
  response.writeHead(verified ? 204 : 401).end();
}

const server = certificateFile
  ? https.createServer({ cert: readFileSync(certificateFile), key: readFileSync(keyFile) }, handle)
  : http.createServer(handle);
server.listen(0, "127.0.0.1", () => console.log(String(server.address().port)));
