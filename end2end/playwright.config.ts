// Runs every test in the system's Chromium: on SQLite, on Postgres, and without JavaScript unless it is tagged `@script`.

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { defineConfig } from '@playwright/test';
import type { Database } from './fixtures/spile';

const folders = (process.env.PATH ?? '').split(delimiter);
const executablePath = process.env.CHROMIUM || folders.map((folder) => join(folder, 'chromium')).find(existsSync);
if (!executablePath) throw new Error('Install chromium, or set CHROMIUM to the path of a Chromium or Chrome.');

export default defineConfig<object, { database: Database }>({
  testDir: 'tests',
  forbidOnly: true,
  workers: 2,
  reporter: 'list',
  timeout: 90_000,
  expect: { timeout: 15_000 },
  use: { launchOptions: { executablePath }, contextOptions: { reducedMotion: 'reduce' }, screenshot: 'only-on-failure' },
  projects: [
    { name: 'hydrated' },
    { name: 'postgres', use: { database: 'postgres' }, testIgnore: 'demo.spec.ts' },
    { name: 'no-script', use: { javaScriptEnabled: false }, grepInvert: /@script/ },
    { name: 'screenshot', testDir: '.', testMatch: 'screenshot.ts' },
  ],
});
