// Writes docs/deliveries.png, from a real server that sends to a real receiver.

import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from './fixtures';

const path = fileURLToPath(new URL('../docs/deliveries.png', import.meta.url));

test.use({ viewport: { width: 1360, height: 860 } });

test('the picture of Deliveries', async ({ page, partner, reader, receiver }) => {
  const endpoints = [
    await partner.subscribe(receiver.url('/webhooks/orders'), ['order.*']),
    await partner.subscribe(receiver.url('/kitchen/tickets', [...Array<number>(14).fill(200), 503, 200, 502, 200]), ['order.created', 'order.cancelled']),
    await partner.subscribe(receiver.url('/accounting/sync', [...Array<number>(12).fill(204), 500]), ['order.paid']),
  ];
  const types = ['order.created', 'order.paid', 'order.created', 'order.paid', 'order.cancelled'];
  for (let order = 0; order < 35; order++) {
    await partner.publish(types[order % types.length], { order_id: `ord_${order}` });
    for (const endpoint of endpoints) await partner.settled(endpoint);
  }
  await reader.open(partner.url('webhooks/deliveries'));
  await page.mouse.move(0, 0);
  // The chart's counts follow the rows by a moment.
  await expect(page.getByRole('definition')).toHaveText(['68', '0', '2']);
  await page.screenshot({ path });
  expect(statSync(path).size).toBeLessThan(200_000);
});
