import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { webLayers } from './scripts/layers.js';

/** Keeps imports pointing one way. */
const layering = Object.entries(webLayers).map(([layer, allowed]) => {
  const regex = `^(\\.\\./)+(?!(${[layer, ...allowed].join('|')})/)(${Object.keys(webLayers).join('|')})/`;
  const message = `web/${layer} may import only from: ${[layer, ...allowed].join(', ')}.`;
  const selector = `ImportExpression[source.value=/${regex.replaceAll('/', '\\x2f')}/]`;
  return {
    files: [`web/${layer}/**`],
    rules: {
      'no-restricted-imports': ['error', { patterns: [{ regex, message }] }],
      'no-restricted-syntax': ['error', { selector, message }],
    },
  };
});

export default defineConfig(
  globalIgnores(['build', 'dist']),
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: {
      '@typescript-eslint/no-namespace': ['error', { allowDeclarations: true }],
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
    },
  },
  {
    files: ['web/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/await-thenable': 'error',
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
    },
  },
  {
    files: ['web/engine/**', 'web/lib/**'],
    rules: { 'no-restricted-globals': ['error', 'document', 'window'] },
  },
  layering,
);
