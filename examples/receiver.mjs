// Receives Standard Webhooks, and acts on each event once.
//
//   npm ci --prefix examples
//   WEBHOOK_SECRET=whsec_… PORT=9000 node examples/receiver.mjs

import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';

const LARGEST_BODY = 2 << 20;
const webhook = new Webhook(process.env.WEBHOOK_SECRET ?? '');
// This forgets at a restart. Keep the ids in your database, in the transaction that does the work.
/** @type {Set<unknown>} */
const seen = new Set();

/**
 * @param {import('node:http').IncomingMessage} request
 * @returns {Promise<{type?: string}>}
 */
async function genuineEvent(request) {
  if (!(Number(request.headers['content-length']) <= LARGEST_BODY)) throw new Error('too large');
  // The raw bytes: JSON that has been parsed and written again no longer matches its signature.
  const event = webhook.verify(await buffer(request), /** @type {Record<string, string>} */ (request.headers));
  return /** @type {{type?: string}} */ (event);
}

const server = createServer(async (request, response) => {
  const event = await genuineEvent(request).catch(() => undefined);
  const id = request.headers['webhook-id'];
  if (event?.type && !seen.has(id)) {
    console.log(id, event.type);
    seen.add(id);
  }
  response.writeHead(event?.type ? 204 : 400).end();
});

server.listen(Number(process.env.PORT ?? 9000), '127.0.0.1', () => {
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(`Listening on http://127.0.0.1:${port}`);
});
