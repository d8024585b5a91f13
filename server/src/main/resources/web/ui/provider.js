// OpenID Connect's code flow with PKCE. The master exchanges the code, so the page itself only
// goes to the provider and comes back.
import { Account, signInOptions } from '../protocol/account.js';
import { Refused } from '../protocol/connection.js';

/** @import { SignInOptions } from '../protocol/schema.js' */
/** @import { Server } from '../protocol/session.js' */

const PENDING = 'providerRequest';
const SIGNED_OUT = 'signedOutOfProvider';

/** What the provider sent this page back with, for the mode in which the sign-in began. */
let answer = takeAnswerFromAddress();

/**
 * Gives the answer once, and only to the part of the page that asked for it.
 * @param {'play' | 'watch'} purpose
 * @returns {{account?: Account, problem?: string} | undefined}
 */
export function takeProviderAnswer(purpose) {
  const taken = answer?.purpose === purpose ? answer : undefined;
  if (taken) answer = undefined;
  return taken;
}

/**
 * @param {HTMLElement} button
 * @param {SignInOptions['provider']} provider
 */
export function labelProviderButton(button, provider) {
  button.hidden = !provider;
  if (provider) button.textContent = `Sign in with ${new URL(provider.issuer).hostname}`;
}

/** Makes the provider ask who is there next time, so that the next person cannot walk in. */
export function forgetProviderSession() {
  localStorage.setItem(SIGNED_OUT, 'true');
}

/**
 * Leaves the page for the provider's. Rejects with a {@link Refused}.
 * @param {Server} server
 * @param {'play' | 'watch'} purpose
 */
export async function goToProvider(server, purpose) {
  if (!isSecureContext) throw new Refused('NOT_TRUSTED', 'signing in with a provider needs HTTPS');
  const { provider } = await signInOptions(server);
  if (!provider?.authorizationEndpoint)
    throw new Refused('UNAVAILABLE', 'the sign-in provider cannot be reached: try again later');
  const [state, nonce, codeVerifier] = [0, 1, 2].map(() => base64Url(crypto.getRandomValues(new Uint8Array(32))));
  const redirectUri = location.origin + location.pathname;
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(codeVerifier));
  const url = new URL(provider.authorizationEndpoint);
  const parameters = {
    response_type: 'code',
    scope: 'openid',
    client_id: provider.clientId,
    redirect_uri: redirectUri,
    state,
    nonce,
    code_challenge: base64Url(new Uint8Array(digest)),
    code_challenge_method: 'S256',
    ...(localStorage.getItem(SIGNED_OUT) ? { prompt: 'login' } : {}),
  };
  Object.entries(parameters).forEach(([key, value]) => url.searchParams.set(key, value));
  const pending = { state, nonce, codeVerifier, redirectUri, purpose, hash: location.hash };
  sessionStorage.setItem(PENDING, JSON.stringify(pending));
  location.assign(url);
}

/** The code is taken out of the address, so that it stays out of the history. */
function takeAnswerFromAddress() {
  const query = new URLSearchParams(location.search);
  if (!query.has('state') || !(query.has('code') || query.has('error'))) return undefined;
  const pending = JSON.parse(sessionStorage.getItem(PENDING) ?? '{}');
  sessionStorage.removeItem(PENDING);
  const { purpose = 'play', hash = '#play', codeVerifier, redirectUri, nonce } = pending;
  history.replaceState(null, '', location.pathname + hash);
  // Otherwise a link could sign a player in to someone else's account.
  if (query.get('state') !== pending.state)
    return { purpose, problem: 'That sign-in did not begin in this tab. Please sign in again.' };
  const code = query.get('code');
  if (code === null)
    return { purpose, problem: `The provider refused: ${query.get('error_description') ?? query.get('error')}` };
  localStorage.removeItem(SIGNED_OUT);
  return { purpose, account: Account.atProvider({ authorizationCode: { code, codeVerifier, redirectUri, nonce } }) };
}

/** @param {Uint8Array} bytes */
function base64Url(bytes) {
  return btoa(String.fromCharCode(...bytes))
    .replaceAll('+', '-')
    .replaceAll('/', '_')
    .replaceAll('=', '');
}
