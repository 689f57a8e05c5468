// Creating, testing, changing and deleting endpoints.

import { createHmac } from 'node:crypto';
import { expect, test } from '../fixtures';

const ENDPOINTS = 'webhooks/endpoints';

test('a refused form shows the error by its field and keeps what was typed', async ({ allowRefusal, page, partner, reader }) => {
  allowRefusal(400);
  await reader.open(partner.url(ENDPOINTS));
  await page.getByRole('button', { name: 'Create endpoint' }).click();
  const dialog = page.getByRole('dialog');
  const url = dialog.getByLabel('URL', { exact: true });
  const description = dialog.getByLabel('Description (optional)');
  await url.fill('not a url');
  await description.fill('Tills & </textarea>');
  await dialog.locator('[value="order.paid"]').check();
  await dialog.getByRole('button', { name: 'Create endpoint' }).click();

  await expect(url).toHaveAttribute('aria-invalid', 'true');
  expect(await dialog.getByRole('alert').innerText()).not.toBe('');
  await expect(dialog.locator(`#${await url.getAttribute('aria-describedby')}`).getByRole('alert')).toBeVisible();
  await expect(url).toHaveValue('not a url');
  await expect(description).toHaveValue('Tills & </textarea>');
  await expect(dialog.locator('[value="order.paid"]')).toBeChecked();
  await reader.expectAccessible();
});

test('the secret is shown once, and is the one that signs', async ({ page, partner, reader, receiver }) => {
  const url = receiver.url('/hooks');
  await reader.open(partner.url(`${ENDPOINTS}?dialog=create`));
  await page.getByLabel('URL', { exact: true }).fill(url);
  await page.locator('[value="order.paid"]').check();
  await page.getByRole('dialog').getByRole('button', { name: 'Create endpoint' }).click();
  const created = page.getByRole('dialog', { name: 'Endpoint created' });
  const secret = await created.getByText(/^mwhsec_/).innerText();
  const id = await created.getByRole('figure').filter({ hasText: 'Endpoint id' }).locator('code').innerText();
  expect(page.url()).not.toContain(secret);
  await reader.expectAccessible();

  await reader.reload();
  await expect(reader.rows('Endpoints')).toContainText([url]);
  expect(await page.content()).not.toContain(secret);

  await partner.publish('order.paid');
  await expect.poll(() => receiver.requests.length).toBe(1);
  const { headers, body } = receiver.requests[0];
  const [time, signature] = String(headers['maple-webhook-signature']).slice('t='.length).split(',v1=');
  expect(signature).toBe(createHmac('sha256', secret).update(`${time}.${id}.${url}.${body}`).digest('hex'));
});

test('"Send test" sends once and says what came of it', async ({ page, partner, reader, receiver }) => {
  await partner.subscribe(receiver.url('/hooks', [200, 503]));
  await reader.open(partner.url(ENDPOINTS));
  await page.getByRole('button', { name: 'Send test' }).click();
  await expect(page.getByRole('status')).toContainText(/Test delivered.*Answered 200/);
  await page.getByRole('button', { name: 'Send test' }).click();
  await expect(page.getByRole('status')).toContainText(/Test failed.*Answered 503.*not retried/);
  await reader.expectAccessible();

  await reader.open(partner.url('webhooks/deliveries'));
  await expect(reader.rows('Deliveries')).toContainText(['Failed', 'Delivered']);
  expect(receiver.requests).toHaveLength(2);
});

test('an endpoint is edited, disabled, enabled and deleted', async ({ page, partner, reader, receiver }) => {
  await partner.subscribe(receiver.url('/old'));
  await reader.open(partner.url(ENDPOINTS));
  const [row, dialog] = [reader.rows('Endpoints'), page.getByRole('dialog')];

  await reader.choose('Edit');
  await dialog.getByLabel('URL', { exact: true }).fill(receiver.url('/new'));
  await dialog.getByLabel('Description (optional)').fill('Front desk');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(row).toContainText(/\/new.*Front desk/);

  await reader.choose('Disable');
  await dialog.getByRole('button', { name: 'Disable' }).click();
  await expect(row.locator('.badge')).toHaveText('Disabled');
  await partner.publish('order.created');

  await reader.choose('Enable');
  await expect(row.locator('.badge')).toHaveText('Enabled');
  await partner.publish('order.paid');
  await expect.poll(() => receiver.requests).toMatchObject([{ path: '/new', body: expect.stringContaining('order.paid') }]);

  await reader.choose('Delete');
  await expect(dialog).toContainText('removes its history');
  await reader.expectAccessible();
  await dialog.getByRole('button', { name: 'Delete' }).click();
  await expect(page.getByRole('heading', { name: 'No endpoints yet' })).toBeVisible();
});

test('a test can carry the sample of a chosen type', async ({ page, partner, reader, receiver }) => {
  await partner.subscribe(receiver.url('/hooks'));
  await reader.open(partner.url(ENDPOINTS));
  await page.getByRole('button', { name: 'More actions' }).click();
  await reader.press('Test with an event type');
  await page.getByRole('combobox', { name: 'Event type' }).selectOption('order.paid');
  await reader.expectAccessible();
  await reader.press('Send test');
  await expect(page.getByRole('status')).toContainText('Test delivered');
  expect(receiver.requests).toMatchObject([{ body: expect.stringContaining('"order.paid"') }]);
});

test('an id is copied, and the picker is searched', { tag: '@script' }, async ({ context, page, partner, reader, receiver }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const id = await partner.subscribe(receiver.url('/hooks'));
  await reader.open(partner.url(ENDPOINTS));
  await reader.press(`Copy ${id}`);
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(id);

  await reader.press('Create endpoint');
  await page.getByLabel('Search event types').fill('paid');
  await expect(page.locator('[value="order.created"]')).toBeHidden();
  await expect(page.locator('[value="order.paid"]')).toBeVisible();
});
