// Lints with types, which catches an assertion that is never awaited.

import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

const node = { languageOptions: { globals: { Buffer: 'readonly', console: 'readonly', process: 'readonly' } } };

export default defineConfig({ ignores: ['**/test-results'] }, js.configs.recommended, node, {
  files: ['**/*.ts'],
  extends: [typescript.configs.recommendedTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
  // Playwright reads a fixture's needs from its first parameter, even when there are none.
  rules: { 'no-empty-pattern': ['error', { allowObjectPatternsAsParameters: true }] },
});
