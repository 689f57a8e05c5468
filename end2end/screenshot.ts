// Writes docs/deliveries.png, from a month of history that the benchmark's filler sends through the real pipeline.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from './fixtures';
import { Api, Partner } from './fixtures/partner';
import { Spile } from './fixtures/spile';

const path = fileURLToPath(new URL('../docs/deliveries.png', import.meta.url));
const filler = fileURLToPath(new URL('../target/debug/ledger', import.meta.url));

test.use({ viewport: { width: 1360, height: 860 } });

test('the picture of Deliveries', async ({ page, reader, receiver }) => {
  test.slow();
  const settings = { SPILE_DATA_DIR: mkdtempSync(join(tmpdir(), 'spile-picture-')), SPILE_ALLOW_TARGETS: '127.0.0.1' };
  const filled = execFileSync(filler, ['fill', '--events=4000', '--orders=0', '--seed=3'], { env: settings, encoding: 'utf8' });
  const { organization, app, endpoint } = JSON.parse(filled) as Record<string, string>;
  const server = Spile.serve('sqlite', settings);
  const platform = new Api(await server.origin(), '/platform/v1', server.run('platform-key', 'create'));
  await platform.send('PATCH', `/apps/${app}`, { name: 'Counter POS' });
  const partner = await Partner.of(platform, organization, app);
  await partner.api.send('PATCH', `/webhook_subscriptions/${endpoint}`, { notification_url: receiver.url('/webhooks/orders') });
  const endpoints = [
    endpoint,
    await partner.subscribe(receiver.url('/kitchen/tickets', [200, 200, 503, 200, 502, 200]), ['order.created']),
    await partner.subscribe(receiver.url('/accounting/sync', [204, 500]), ['order.cancelled']),
  ];
  for (const type of ['created', 'cancelled', 'created', 'created', 'cancelled', 'created']) {
    await partner.publish(`order.${type}`);
    for (const each of endpoints) await partner.settled(each);
  }
  await reader.signIn(await partner.signInLink('owner'));
  await reader.open(partner.url('webhooks/deliveries?range=7d'));
  await expect(reader.rows('Deliveries')).toHaveCount(25);
  await page.mouse.move(0, 0);
  await page.screenshot({ path });
  expect(statSync(path).size).toBeLessThan(200_000);
  await page.close();
  await server.stop();
  rmSync(settings.SPILE_DATA_DIR, { recursive: true });
});
