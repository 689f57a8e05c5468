// An endpoint's profile, custom headers and rate limit, and rotating its secret.

import { createHmac } from 'node:crypto';
import { expect, test } from '../fixtures';

const ENDPOINTS = 'webhooks/endpoints';
const HEADERS = 'Add or replace headers';
const VALUE = 'words-in-a-header';

test('headers are sent, survive an edit, and never come back', async ({ allowRefusal, page, partner, reader, receiver }) => {
  allowRefusal(400);
  const received: string[] = [];
  // Read on its way in, because the browser drops a body when it leaves the page.
  await page.route(/\/(developers|console)\//, async (route) => {
    const response = await route.fetch({ maxRedirects: 0 });
    received.push(JSON.stringify(response.headers()) + (await response.text()));
    await route.fulfill({ response });
  });
  const expectRefused = async (label: string, words: RegExp) => {
    const field = page.getByLabel(label, { exact: true });
    await expect(field).toHaveAttribute('aria-invalid', 'true');
    await expect(page.locator(`[id="${await field.getAttribute('aria-describedby')}"]`).getByRole('alert')).toHaveText(words);
    received.push(await (await page.request.get(page.url())).text(), await page.content());
  };
  const listed = async () => (await partner.api.send<{ data: object[] }>('GET', '/webhook_subscriptions')).data;

  await reader.open(partner.url(`${ENDPOINTS}?dialog=create`));
  await page.locator('[value="order.paid"]').check();
  await page.getByRole('combobox', { name: 'Profile' }).selectOption('standard');
  await page.getByText('Custom headers and rate limit').click();
  await reader.fill({ URL: receiver.url('/hooks'), [HEADERS]: `Host: ${VALUE}`, 'Rate limit': '50' });
  await reader.press('Create endpoint');
  await expectRefused(HEADERS, /Host is set by the sender/);
  await reader.expectAccessible();
  await reader.fill({ [HEADERS]: `X-Token: ${VALUE}`, 'Rate limit': '0' });
  await reader.press('Create endpoint');
  await expectRefused('Rate limit', /\b1\b/);
  expect(await listed()).toEqual([]);
  await reader.fill({ [HEADERS]: `X-Token: ${VALUE}`, 'Rate limit': '50' });
  await reader.press('Create endpoint');
  await page.getByRole('link', { name: 'Done' }).click();
  const created = await listed();
  expect(created).toMatchObject([{ profile: 'standard', headers: ['X-Token'], rate_limit: 50 }]);

  await reader.choose('Edit');
  await expect(page.getByLabel('Keep the header X-Token')).toBeChecked();
  await reader.fill({ 'Rate limit': 'fast' });
  await reader.press('Save');
  await expectRefused('Rate limit', /whole number/);
  await reader.expectAccessible();
  expect(await listed()).toEqual(created);
  await reader.open(partner.url(ENDPOINTS));
  await reader.choose('Edit');
  await expect(page.getByLabel('Rate limit', { exact: true })).toHaveValue('50');
  await reader.press('Save');
  await expect(page.getByRole('status')).toContainText('Its signing secret is unchanged');
  expect(await listed()).toMatchObject([{ headers: ['X-Token'], rate_limit: 50 }]);

  const event = await partner.publish('order.paid');
  await expect.poll(() => receiver.requests).toMatchObject([{ headers: { 'x-token': VALUE, 'webhook-id': event } }]);
  await page.unrouteAll({ behavior: 'wait' });
  const everything = received.join() + JSON.stringify(await listed());
  expect(received.join()).toContain('Keep the header');
  expect(everything).not.toContain(VALUE);
});

test('both secrets sign after a rotation, until the overlap is ended', async ({ page, partner, reader, receiver }) => {
  const endpoint = { notification_url: receiver.url('/hooks'), event_types: ['*'], profile: 'sayren' };
  const old = (await partner.api.post<{ signing_secret: string }>('/webhook_subscriptions', endpoint)).signing_secret;
  const expectSignedBy = async (...secrets: string[]) => {
    const event = await partner.publish('order.paid');
    await expect.poll(() => receiver.accepted('/hooks')).toContain(event);
    const { headers, body } = receiver.requests[receiver.requests.length - 1];
    const [time, ...signatures] = String(headers['sayren-signature']).slice('t='.length).split(',v1=');
    expect(signatures).toEqual(secrets.map((secret) => createHmac('sha256', secret).update(`${time}.${body}`).digest('hex')));
  };

  await reader.open(partner.url(ENDPOINTS));
  await reader.choose('Rotate secret');
  await expect(page.getByRole('dialog')).toContainText('For 24 hours');
  await reader.press('Rotate secret');
  const secret = await reader.takeSecret('Secret rotated');
  await expectSignedBy(secret, old);
  await reader.reload();
  await expect(reader.rows('Endpoints')).toContainText('The old secret stops signing');
  expect(await page.content()).not.toContain(secret);

  await reader.choose('End overlap');
  await expect(page.getByRole('dialog')).toContainText('Only the new secret will sign');
  await reader.expectAccessible();
  await reader.press('End overlap');
  await expect(reader.rows('Endpoints')).not.toContainText('The old secret stops signing');
  await expectSignedBy(secret);
});
