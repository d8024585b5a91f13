// A real provider on loopback: node provider.js PORT REDIRECT_URI. Anyone may sign in under any name.
// The routes under /test make it misbehave. It ends by itself after ten minutes.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import Provider from 'oidc-provider';

const [port, redirectUri] = process.argv.slice(2);
const issuer = `http://localhost:${port}`;
const LOGIN_PAGE = `<!doctype html><link rel="icon" href="data:,">
<form method="post"><input id="login" name="login"><button id="allow">Allow</button>
<button id="deny" name="deny" value="yes">Deny</button></form>`;

let key, kid, provider, serve;
let hangs = false;
let fails = false;
let keyFetches = 0;

async function rotateKey() {
  ({ privateKey: key } = await generateKeyPair('RS256', { extractable: true }));
  kid = randomUUID();
  const client = (id, secret) => ({
    client_id: id,
    client_secret: secret,
    token_endpoint_auth_method: secret ? 'client_secret_basic' : 'none',
    redirect_uris: [redirectUri],
  });
  provider = new Provider(issuer, {
    clients: [client('page'), client('native'), client('stranger'), client('confidential', 'a secret: +/%')],
    jwks: { keys: [{ ...(await exportJWK(key)), kid }] },
    cookies: { keys: ['for tests'] },
    features: { devInteractions: { enabled: false } },
    pkce: { required: () => true },
    findAccount: (context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
  });
  serve = provider.callback();
}

async function interact(request, response) {
  const { params } = await provider.interactionDetails(request, response);
  if (request.method === 'GET') return response.setHeader('content-type', 'text/html').end(LOGIN_PAGE);
  const form = new URLSearchParams(await text(request));
  if (form.has('deny'))
    return provider.interactionFinished(request, response, { error: 'access_denied', error_description: 'no, thanks' });
  const accountId = form.get('login');
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope('openid');
  await provider.interactionFinished(request, response, {
    login: { accountId },
    consent: { grantId: await grant.save() },
  });
}

const misbehaviours = {
  '/test/rotate': rotateKey,
  '/test/hang': () => (hangs = true),
  '/test/fail': () => (fails = true),
  '/test/recover': () => (hangs = fails = false),
  '/test/key-fetches': () => keyFetches,
  '/test/sign': async (request) => {
    const { claims, header } = await json(request);
    return new SignJWT(claims).setProtectedHeader({ alg: 'RS256', kid, ...header }).sign(key);
  },
};

await rotateKey();
createServer(async (request, response) => {
  if (request.url in misbehaviours) return response.end(String(await misbehaviours[request.url](request)));
  if (hangs) return;
  if (fails) return response.writeHead(503).end();
  if (request.url === '/jwks') keyFetches++;
  return request.url.startsWith('/interaction/') ? interact(request, response) : serve(request, response);
}).listen(port, '127.0.0.1', () => console.log('Listening'));
setTimeout(() => process.exit(), 600_000);
