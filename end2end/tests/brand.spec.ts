// A platform that is no restaurant, under its own name and colour.

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from '../fixtures';
import { Api } from '../fixtures/partner';
import { Spile } from '../fixtures/spile';

const NOT_THEIRS = /\b(spile|orders?|menus?|bookings?|waitlists?|merchants?|locations?|stores?|kitchens?|printers?|restaurants?)\b/i;
const SPILES_COLOURS = ['rgb(70, 80, 214)', 'rgb(90, 99, 226)', 'rgb(63, 72, 201)', 'rgb(163, 170, 255)'];
const LOGO = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><circle cx="12" cy="12" r="11" fill="#e8590c"/></svg>';
const NAME = 'Acme </script>';

for (const [shade, color, hasLogo] of [['pale', '#fff3b0', false], ['dark', '#0b1d12', true]] as const) {
  test(`a ${shade} brand shows on every page, and no restaurant does`, async ({ allowRefusal, database, page, reader, receiver }, info) => {
    test.slow();
    const logo = info.outputPath('logo.svg');
    mkdirSync(dirname(logo), { recursive: true });
    writeFileSync(logo, LOGO);
    const brand = { SPILE_BRAND_NAME: NAME, SPILE_BRAND_COLOR: color, SPILE_BRAND_LOGO: hasLogo ? logo : '' };
    const server = Spile.serve(database, { ...brand, SPILE_CATALOG: 'none', SPILE_LOGIN_URL: receiver.url('/login') });
    try {
      const origin = await server.origin();
      const platform = new Api(origin, '/platform/v1', server.run('platform-key', 'create'));
      await platform.send('PUT', '/event_types/invoice.paid', { description: 'An invoice was paid.' });
      const organization = await platform.post('/organizations', { name: 'Northwind', external_id: 'cus_1' });
      const app = await platform.post('/apps', { name: 'Billing', external_id: 'cus_1', organization_id: 'cus_1', scopes: ['webhooks:read', 'webhooks:write'] });
      const key = await platform.post<{ secret: string }>('/apps/cus_1/keys', { environment: 'live' });
      await new Api(origin, '/v1', key.secret).post('/webhook_subscriptions', { notification_url: receiver.url('/hooks'), event_types: ['*'] });
      const { data } = await platform.post<{ data: { id: string }[] }>('/events', { type: 'invoice.paid', app_id: 'cus_1', environment: 'live', data: {} });

      const look = async (path?: string) => {
        if (path) await reader.open(origin + path);
        await expect(page).toHaveTitle(new RegExp(`· ${NAME}$`));
        expect(await page.locator('body').innerText(), path).not.toMatch(NOT_THEIRS);
        const colours = await page.evaluate(() => [...document.querySelectorAll('body *')].map((box) => getComputedStyle(box)).flatMap((style) => [style.color, style.backgroundColor, style.borderColor]));
        expect(colours.filter((colour) => SPILES_COLOURS.includes(colour))).toEqual([]);
        await expect(page.locator('img.brand-logo')).toHaveCount(hasLogo ? 1 : 0);
        // Axe gives the same verdict with and without the script, and on either database.
        if (info.project.name === 'hydrated') await reader.expectAccessible();
      };
      await look('/sign-in');
      const next = '/developers/cus_1/live/webhooks/deliveries';
      await reader.signIn((await platform.post<{ url: string }>('/organizations/cus_1/sign_in_links', { email: 'a@example.com', role: 'owner', next })).url);
      await reader.expectHeading('Deliveries');
      await look();
      const hooks = `/developers/${app.id}/live/webhooks`;
      const own = ['endpoints', 'endpoints?dialog=create', 'events', `events/${data[0].id}`, 'guide?profile=sayren', '../keys'].map((path) => `${hooks}/${path}`);
      allowRefusal(404);
      for (const path of [...own, '/developers', '/search?q=x', `/organizations/${organization.id}/members`, `/organizations/${organization.id}/audit`]) await look(path);

      await page.context().clearCookies();
      await reader.open(await server.printed(/(\S+\/links\/\S+)\n/));
      await reader.fill({ 'E-mail': 'operator@example.com', Password: 'a long password' });
      await reader.press('Create operator');
      await reader.expectHeading('Queue health');
      for (const path of ['', '/organizations', `/apps?dialog=edit&id=${app.id}`, '/event-types', '/keys', '/audit', '/apps']) await look(`/admin${path}`);
      await page.getByRole('link', { name: 'Open', exact: true }).click();
      await expect(reader.rows('Endpoints')).toContainText(['/hooks']);
      await reader.go('Back to Admin', 'Queue health');
      await reader.go('Operator webhooks', 'Endpoints');
      await look();
    } finally {
      await page.close();
      await server.stop();
    }
  });
}
