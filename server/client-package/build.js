// Builds the npm package multiverse-client from all that is in the page's protocol folder.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const inServer = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const folder = inServer('target/client-package');
const schema = inServer('target/classes/web/protocol/schema.js');

if (!existsSync(schema)) {
  console.error(`There is no ${schema}. Run "mvn compile" in the project's folder first.`);
  process.exit(1);
}

rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
cpSync(inServer('src/main/resources/web/protocol'), folder, { recursive: true });
cpSync(schema, join(folder, 'schema.js'));
cpSync(inServer('../LICENSE'), join(folder, 'LICENSE'));
for (const name of ['index.js', 'README.md']) cpSync(inServer(`client-package/${name}`), join(folder, name));

const manifest = {
  name: 'multiverse-client',
  version: /<version>(.+?)<\/version>/.exec(readFileSync(inServer('pom.xml'), 'utf8'))[1],
  description: 'A client for Multiverse worlds, for browsers and Node.js',
  license: 'MIT',
  type: 'module',
  exports: { '.': './index.js', './*': './*' },
  types: 'index.d.ts',
  files: ['**/*.js', '**/*.d.ts'],
  engines: { node: '>=20.10' },
  dependencies: { pbf: `^${JSON.parse(readFileSync(inServer('package.json'), 'utf8')).devDependencies.pbf}` },
};
writeFileSync(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);

// A worker has sockets and timers but no DOM, so a use of the DOM fails here.
const compilerOptions = {
  checkJs: true,
  strict: true,
  skipLibCheck: true,
  declaration: true,
  emitDeclarationOnly: true,
  target: 'es2023',
  module: 'nodenext',
  lib: ['es2023', 'webworker'],
  types: [],
};
writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }));

const run = (...command) => execFileSync(process.execPath, command, { cwd: folder, stdio: 'inherit' });
run(inServer('node_modules/typescript/bin/tsc'));
// npm run says where npm is.
run(process.env.npm_execpath, 'pack', '--loglevel=warn', '--pack-destination', inServer('target'));
