import { Account, signInOptions } from '../protocol/account.js';
import { Refused } from '../protocol/connection.js';
import { byId, create, setText } from './dom.js';
import { forgetProviderSession, goToProvider, labelProviderButton, takeProviderAnswer } from './provider.js';
import { Steps } from './steps.js';

/** @import { CharacterSummary } from '../protocol/schema.js' */
/** @import { Server } from '../protocol/session.js' */

/** After these, what the page holds of the account is of no more use. */
const SIGNED_OUT = ['BANNED', 'BAD_TOKEN'];
const OPTIONS_RETRY_MS = 2000;

/** @param {string} id */
const field = (id) => byId(id, HTMLInputElement);

/** Takes a player from a name and password, a provider or an account number to a character. */
export class SignInScreen {
  #server;
  #onChosen;
  #steps = new Steps((cause) => this.#onRefusal(cause));
  #opened = false;
  /** @type {Account | undefined} */
  #account;
  /** @type {CharacterSummary | undefined} */
  #toDelete;

  /**
   * @param {Server} server
   * @param {(account: Account | bigint, character: string) => void} onChosen
   */
  constructor(server, onChosen) {
    this.#server = server;
    this.#onChosen = onChosen;
    // Far above the accounts that bots count up through.
    const accountId = 1e9 + Math.floor(Math.random() * 1e9);
    field('account').defaultValue = localStorage.getItem('account') ?? String(accountId);
    field('name').defaultValue = localStorage.getItem('name') ?? `Visitor${accountId % 10_000}`;
    const forms = {
      'sign-in-form': () => this.#signIn(),
      'sign-up-form': () => this.#signUp(),
      'guest-form': () => this.#enterByNumber(),
      'characters-form': () => this.#createCharacter(),
      'delete-character-form': () => this.#deleteCharacter(),
      'password-form': () => this.#changePassword(),
      'delete-account-form': () => this.#deleteAccount(),
    };
    Object.entries(forms).forEach(([id, action]) => this.#steps.on(byId(id), 'submit', action));
    this.#steps.on(byId('provider'), 'click', () => goToProvider(server, 'play'));
    this.#steps.on(byId('sign-out'), 'click', () => this.#signOut());
  }

  /** Call it whenever Play is shown without a player. */
  open() {
    if (this.#opened) return;
    this.#opened = true;
    void this.#start();
  }

  /**
   * Comes back when a player's session has ended.
   * @param {Refused | undefined} cause none if the player chose to leave
   * @param {boolean} hasPlayed false if it never got into the world, and so stays signed in
   */
  reopen(cause, hasPlayed) {
    byId('join').hidden = false;
    if (this.#account && (hasPlayed || cause?.reason === 'KICKED')) this.#signOut();
    if (cause) this.#onRefusal(cause);
    this.#steps.complain(cause?.message ?? '');
  }

  async #start() {
    const options = await this.#askForOptions();
    const offersAccounts = options.registrationOpen || options.provider !== undefined;
    const mayUseNumber = options.trustsAddress || this.#server.botKey !== '';
    byId('to-sign-up').hidden = !options.registrationOpen;
    byId('to-guest').hidden = !mayUseNumber;
    labelProviderButton(byId('provider'), options.provider);
    this.#steps.show(mayUseNumber && !offersAccounts ? 'guest' : 'sign-in');
    const { account, problem = '' } = takeProviderAnswer('play') ?? {};
    this.#steps.complain(problem);
    if (!account) return;
    await this.#steps.run(() => this.#admit(account));
    // The provider would otherwise send the same refused account back every time.
    if (!this.#account) forgetProviderSession();
  }

  async #askForOptions() {
    for (;;) {
      try {
        return await signInOptions(this.#server);
      } catch (error) {
        if (!(error instanceof Refused)) throw error;
        this.#steps.complain(`${error.message}. Trying again…`);
        // An account number does not need the master, which may be a server of its own.
        if (this.#server.botKey && !this.#steps.current) this.#steps.show('guest');
        await new Promise((resolve) => setTimeout(resolve, OPTIONS_RETRY_MS));
      }
    }
  }

  #signIn() {
    const account = new Account(field('username').value.trim(), field('password').value);
    field('password').value = '';
    return this.#admit(account);
  }

  async #signUp() {
    const account = new Account(field('new-username').value.trim(), typedTwice('new-password'));
    await account.register(this.#server);
    await this.#admit(account);
  }

  #enterByNumber() {
    for (const id of ['account', 'name']) {
      field(id).defaultValue = field(id).value.trim();
      localStorage.setItem(id, field(id).defaultValue);
    }
    this.#play(BigInt(field('account').defaultValue), field('name').defaultValue);
  }

  /** @param {Account} account */
  async #admit(account) {
    const characters = await account.characters(this.#server);
    this.#account = account;
    byId('to-password').hidden = !account.hasPassword;
    field('delete-account-proof').type = account.hasPassword ? 'password' : 'text';
    setText(byId('delete-account-prompt'), `To confirm, type ${account.hasPassword ? 'your password' : '"delete"'}`);
    this.#list(characters);
  }

  /**
   * @param {CharacterSummary[]} characters
   * @param {string} [news]
   */
  #list(characters, news) {
    setText(byId('characters-title'), characters.length ? 'Choose a character' : 'Name your first character');
    byId('create-character').classList.toggle('primary', !characters.length);
    byId('characters').replaceChildren(...characters.map((character) => this.#row(character)));
    field('new-character').value = '';
    this.#steps.show('characters', news);
  }

  /** @param {CharacterSummary} character */
  #row(character) {
    const play = create('button', 'primary', character.name);
    const remove = create('button', 'remove', 'Delete');
    play.type = remove.type = 'button';
    remove.ariaLabel = `Delete ${character.name}`;
    this.#steps.on(play, 'click', () => this.#play(this.#signedIn(), character.name));
    this.#steps.on(remove, 'click', () => {
      this.#toDelete = character;
      setText(byId('delete-character-title'), `Delete ${character.name}?`);
      this.#steps.show('delete-character');
    });
    return create('li', '', play, remove);
  }

  async #createCharacter() {
    const name = field('new-character').value.trim();
    const characters = await this.#signedIn().createCharacter(this.#server, name);
    this.#list(characters);
    this.#play(this.#signedIn(), characters.at(-1)?.name ?? name);
  }

  async #deleteCharacter() {
    if (!this.#toDelete) return;
    const { oid, name } = this.#toDelete;
    confirmed('delete-character-word');
    this.#list(await this.#signedIn().deleteCharacter(this.#server, oid), `${name} is deleted.`);
  }

  async #changePassword() {
    const account = new Account(this.#signedIn().username, field('old-password').value);
    await account.changePassword(this.#server, typedTwice('next-password'));
    this.#account = account;
    this.#steps.show('characters', 'The password is changed, and you are signed out everywhere else.');
  }

  async #deleteAccount() {
    let account = this.#signedIn();
    if (account.hasPassword) account = new Account(account.username, field('delete-account-proof').value);
    else confirmed('delete-account-proof');
    await account.delete(this.#server);
    this.#signOut('The account is deleted.');
  }

  /**
   * @param {Account | bigint} account
   * @param {string} character
   */
  #play(account, character) {
    byId('join').hidden = true;
    this.#onChosen(account, character);
  }

  /** @param {Refused} cause */
  #onRefusal({ reason }) {
    // In these two forms it is the password just typed that was wrong.
    const retyped = this.#account?.hasPassword && ['password', 'delete-account'].includes(this.#steps.current);
    if (this.#account && (SIGNED_OUT.includes(reason) || (reason === 'BAD_CREDENTIALS' && !retyped))) this.#signOut();
  }

  /** @param {string} [news] */
  #signOut(news) {
    if (this.#account?.hasPassword === false) forgetProviderSession();
    this.#account = this.#toDelete = undefined;
    byId('characters').replaceChildren();
    setText(byId('delete-character-title'), '');
    this.#steps.show('sign-in', news);
  }

  #signedIn() {
    if (!this.#account) throw new Refused('BAD_TOKEN', 'please sign in again');
    return this.#account;
  }
}

/** @param {string} id of a field, whose twin's id ends in `-again` */
function typedTwice(id) {
  const { value } = field(id);
  if (value !== field(`${id}-again`).value) throw new Refused('BAD_REQUEST', 'the two passwords differ');
  return value;
}

/** @param {string} id */
function confirmed(id) {
  if (field(id).value.trim().toLowerCase() !== 'delete') throw new Refused('BAD_REQUEST', 'type "delete" to confirm');
}
