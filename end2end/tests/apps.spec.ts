// The list of a member's apps.

import { expect, test } from '../fixtures';
import { Partner } from '../fixtures/partner';

test("the list shows the member's own apps with their health", async ({ page, partner, platform, reader, receiver }) => {
  await Partner.create(platform, 'Rival');
  await platform.post('/apps', { organization_id: partner.organizationId, name: '<b>Kiosk</b>', scopes: ['webhooks:read'] });
  await partner.subscribe(receiver.url('/hooks'));
  await reader.open(`${platform.origin}/developers`);

  const cards = page.getByRole('main').getByRole('listitem');
  await expect(cards).toHaveCount(2);
  await expect(cards.getByRole('heading', { name: '<b>Kiosk</b>' })).toBeVisible();
  const till = cards.filter({ hasText: partner.appId });
  await expect(till.getByRole('link', { name: 'Live' })).toContainText('No endpoints');
  await expect(till.getByRole('link', { name: 'Sandbox' })).toContainText('Healthy');
  await reader.expectAccessible();

  await till.getByRole('link', { name: 'Sandbox' }).click();
  await expect(page).toHaveURL(partner.url('webhooks/endpoints'));
  await expect(reader.rows('Endpoints')).toContainText(['/hooks']);
});
