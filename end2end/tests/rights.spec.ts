// What a viewer, a suspended app and a stranger see.

import { expect, test } from '../fixtures';
import { Partner } from '../fixtures/partner';

test('a viewer reads, and is told why each control is off', async ({ page, partner, reader, receiver }) => {
  await partner.subscribe(receiver.url('/dead', [500]));
  const event = await partner.publish('order.paid');
  await reader.signIn(await partner.signInLink('viewer'));
  const controls = { [`webhooks/events/${event}`]: 'Confirm retry', keys: 'Create key', 'webhooks/endpoints': 'Send test' };
  for (const [path, name] of Object.entries(controls)) {
    await reader.open(partner.url(path));
    await expect(page.getByRole('button', { name })).toBeDisabled();
    await expect(page.getByText('Viewers cannot change or send anything')).toBeVisible();
  }
  await reader.expectAccessible();
  await reader.go('Members');
  await expect(page.getByRole('button', { name: 'Invite member' })).toBeDisabled();
});

test('a suspended app sends nothing, and can still disable an endpoint', async ({ page, partner, platform, reader, receiver }) => {
  await partner.subscribe(receiver.url('/hooks'));
  await platform.send('PATCH', `/apps/${partner.appId}`, { status: 'suspended' });
  await reader.open(partner.url('webhooks/endpoints'));
  await expect(page.getByText('This app is suspended')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Send test' })).toBeDisabled();
  await expect(page.getByRole('button', { name: 'Create endpoint' })).toBeDisabled();
  await reader.expectAccessible();
  await page.getByRole('button', { name: 'More actions' }).click();
  await reader.press('Disable');
  await page.getByRole('dialog').getByRole('button', { name: 'Disable' }).click();
  await expect(reader.rows('Endpoints').locator('.badge')).toHaveText('Disabled');
});

test("another organization's pages and the operators' are not found", async ({ allowRefusal, partner, platform, reader }) => {
  allowRefusal(404);
  const rival = await Partner.create(platform, 'Rival');
  for (const url of [`${platform.origin}/admin`, partner.url('nowhere'), rival.url('webhooks/deliveries')]) {
    await reader.open(url);
    await reader.expectHeading('Not found');
  }
  await reader.expectAccessible();
});
