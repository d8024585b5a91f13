import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['target/'] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'prefer-const': 'error',
      'no-eval': 'error',
      'no-new-func': 'error',
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
          property,
          message: "Users' text must stay text: see ui/dom.js.",
        })),
      ],
    },
  },
  { files: ['src/main/**'], ignores: ['**/protocol/**'], languageOptions: { globals: globals.browser } },
  // The protocol module may use only what browsers and Node.js share, which keeps it free of the DOM.
  { files: ['**/protocol/**'], languageOptions: { globals: globals['shared-node-browser'] } },
  { files: ['src/test/**', 'client-package/build.js'], languageOptions: { globals: globals.node } },
];
