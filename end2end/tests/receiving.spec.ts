// The receiver's tools as the console shows them: "Check handler", and what `spile listen` forwards.

import { expect, test } from '../fixtures';

const ACCEPTED = ['valid', 'duplicate', 'raw_body', 'two_signatures'];
const ADVICE = {
  bad_signature: 'compare it in constant time',
  no_signature: 'when the header is missing',
  altered_body: 'raw bytes',
  stale: 'can be replayed',
  future: 'in either direction',
  missing_field: 'answer 400',
};

test('a handler that accepts anything fails the check, with advice', async ({ page, partner, reader, receiver }) => {
  await partner.subscribe(receiver.url('/trusting'));
  await reader.open(partner.url('webhooks/endpoints'));
  await reader.choose('Check handler');
  await expect(page.getByRole('dialog', { name: 'Check this handler?' })).toBeVisible();
  await reader.expectAccessible();
  expect(receiver.requests).toEqual([]);

  await reader.press('Check handler');
  const report = page.getByRole('dialog');
  await expect(report).toContainText('The handler did not pass.');
  const probe = (name: string) => report.getByRole('listitem').filter({ has: page.getByText(name, { exact: true }) });
  for (const name of ACCEPTED) await expect(probe(name).locator('.badge')).toHaveText('Passed');
  for (const [name, advice] of Object.entries(ADVICE)) {
    await expect(probe(name).locator('.badge')).toHaveText('Failed');
    await expect(probe(name)).toContainText('Answered 200');
    await expect(probe(name)).toContainText(advice);
  }
  await reader.expectAccessible();

  await reader.reload();
  expect(receiver.requests, 'a reload does not check again').toHaveLength(10);
});

test('deliveries made through `spile listen` show with their attempts', async ({ listener, page, partner, reader, receiver }) => {
  receiver.url('/local', [503, 200]);
  const event = await partner.publish('order.paid');
  expect(await listener.printed(/(\S+) +order\.paid +200/)).toBe(event);
  expect(receiver.accepted('/local')).toEqual([event]);

  await reader.open(partner.url('webhooks/endpoints'));
  await expect(reader.rows('Endpoints')).toContainText([await listener.printed(/URL +(\S+)\n/)]);
  await reader.expectAccessible();

  await reader.open(partner.url('webhooks/deliveries'));
  const rows = reader.rows('Deliveries');
  await reader.reloadUntil(async () => expect(await rows.innerText()).toContain('Delivered'));
  await rows.getByRole('link', { name: 'order.paid' }).click();
  const drawer = page.getByRole('dialog', { name: 'Delivery' });
  await expect(drawer).toContainText(event);
  await expect(drawer.getByRole('listitem')).toHaveText([/Attempt 2\s*200/, /Attempt 1\s*503/]);
  await reader.expectAccessible();
});
