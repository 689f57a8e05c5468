// The first operator, and the pages under /admin.

import { test as base, expect } from '../fixtures';
import { Api, Partner } from '../fixtures/partner';

/** `origin` is that of a new server, whose first operator is signed in. */
const test = base.extend<{ origin: string }>({
  origin: async ({ fresh, reader }, use) => {
    await reader.open(fresh.operatorLink);
    await reader.fill({ 'E-mail': 'operator@example.com', Password: 'a long password' });
    await reader.press('Create operator');
    await reader.expectHeading('Queue health');
    await use(fresh.origin);
  },
});

test("the first operator's link is good once, and the queue names a failing endpoint", async ({ allowRefusal, fresh, origin, page, reader, receiver }) => {
  await expect(page.getByRole('heading', { name: 'All clear' })).toBeVisible();
  await reader.expectAccessible();
  const partner = await Partner.create(new Api(origin, '/platform/v1', fresh.server.run('platform-key', 'create')));
  const endpoint = await partner.subscribe(receiver.url('/dead', [500]));
  await partner.publish('order.paid');
  await partner.settled(endpoint);
  await reader.reload();
  await expect(reader.rows('Worst endpoints')).toContainText(['/dead']);
  await reader.expectAccessible();

  allowRefusal(410);
  await reader.open(fresh.operatorLink);
  await reader.expectHeading('This link no longer works');
  await reader.expectAccessible();
});

test('an operator makes an organization and its app, and suspends it', async ({ origin, page, reader }) => {
  await reader.go('Organizations');
  await reader.press('Create organization');
  await reader.fill({ Name: '<i>Harbour</i>' });
  await reader.expectAccessible();
  await reader.press('Create organization');
  await expect(reader.rows('Organizations')).toContainText(['<i>Harbour</i>']);
  await reader.expectAccessible();

  await reader.press('Invite member');
  await reader.fill({ 'E-mail': 'owner@example.com' });
  await reader.press('Invite');
  expect(await reader.takeSecret('Pass this invitation on')).toContain(`${origin}/links/`);

  await reader.press('Create app');
  await reader.fill({ Name: 'Till' });
  await reader.expectAccessible();
  await reader.press('Create app');
  const app = reader.rows('Apps');
  await expect(app).toContainText([/Till.*Active.*webhooks:read/]);
  await reader.expectAccessible();

  await reader.press('Edit');
  await page.locator('[value="orders:read"]').check();
  await reader.press('Save');
  await expect(app).toContainText(['orders:read']);

  await reader.press('Suspend');
  await expect(page.getByRole('dialog')).toContainText('pending deliveries end as failed');
  await reader.expectAccessible();
  await reader.press('Suspend');
  await expect(app).toContainText(['Suspended']);
  await reader.press('Lift suspension');
  await expect(app).toContainText(['Active']);

  await page.getByRole('searchbox', { name: 'Name' }).fill('Kiosk');
  await reader.press('Find');
  await expect(page.getByRole('heading', { name: 'No apps to show' })).toBeVisible();
});

test('an operator keeps event types and platform keys, and the log says so', async ({ allowRefusal, origin, page, reader }) => {
  allowRefusal(400);
  await reader.go('Event types');
  await reader.expectAccessible();
  await reader.press('Add event type');
  await reader.fill({ Type: 'invoice.paid', Description: 'An invoice was paid.', 'Sample (optional)': '{' });
  await reader.press('Save');
  await expect(page.getByLabel('Sample (optional)')).toHaveAttribute('aria-invalid', 'true');
  await reader.expectAccessible();
  await reader.fill({ 'Sample (optional)': '{}' });
  await reader.press('Save');
  const type = reader.rows('Event types').filter({ hasText: 'invoice.paid' });
  await type.getByRole('button', { name: 'Edit' }).click();
  await reader.fill({ Description: 'Settled in full.' });
  await reader.press('Save');
  await expect(type).toContainText('Settled in full.');

  await reader.go('Platform keys');
  await reader.press('Create key');
  await reader.fill({ 'Name (optional)': 'Billing' });
  await reader.press('Create key');
  const platform = new Api(origin, '/platform/v1', await reader.takeSecret('Key created'));
  await platform.post('/organizations', { name: 'Harbour' });
  await reader.press('Revoke');
  await expect(page.getByRole('dialog')).toContainText('Billing');
  await reader.press('Revoke');
  await expect(page.getByRole('heading', { name: 'No keys yet' })).toBeVisible();
  await expect(() => expect(platform.send('GET', '/organizations')).rejects.toThrow('401')).toPass({ timeout: 15_000 });

  await reader.go("Operators' log");
  await expect(reader.rows('Audit log')).toContainText([/Revoked.*operator@example\.com/, /Saved an event type.*invoice\.paid/]);
  await reader.expectAccessible();
});

test('an operator creates a location and pauses it', async ({ origin, page, reader }) => {
  await reader.open(`${origin}/admin/locations`);
  await page.getByRole('link', { name: 'Go to Organizations' }).click();
  await reader.expectHeading('Organizations');
  await reader.press('Create organization');
  await reader.fill({ Name: 'Harbour' });
  await reader.press('Create organization');
  await expect(reader.rows('Organizations')).toContainText(['Harbour']);
  await reader.press('Create location');
  await reader.fill({ Name: 'Quayside' });
  await reader.expectAccessible();
  await reader.press('Create location');
  await expect(reader.rows('Locations')).toContainText([/Quayside.*Harbour.*Active/]);

  await reader.press('Edit');
  await page.getByLabel('Status', { exact: true }).selectOption('paused');
  await reader.press('Save');
  await expect(reader.rows('Locations')).toContainText(['Paused']);
  await reader.expectAccessible();
});
