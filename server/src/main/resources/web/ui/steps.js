import { Refused } from '../protocol/connection.js';
import { byId, setText } from './dom.js';

/** The sign-in card's forms, of which one is shown at a time, and the card's messages. */
export class Steps {
  /** The name of the form that is shown. */
  current = '';

  #card = byId('join');
  #onRefusal;

  /** @param {(cause: Refused) => void} onRefusal hears of it before the player is told */
  constructor(onRefusal) {
    this.#onRefusal = onRefusal;
    for (const button of this.#card.querySelectorAll('[data-go]')) {
      this.on(button, 'click', () => this.show(button.getAttribute('data-go') ?? ''));
    }
  }

  /**
   * Also empties the other forms, so that no password stays behind in one.
   * @param {string} name
   * @param {string} [news] of something that went well
   */
  show(name, news = '') {
    this.current = name;
    for (const form of this.#card.querySelectorAll('form')) {
      form.hidden = form.dataset.step !== name;
      if (form.hidden) form.reset();
    }
    this.complain('');
    setText(byId('join-news'), news);
    // On a phone, focus would bring up a keyboard that covers the card.
    if (matchMedia('(pointer: fine)').matches) {
      const first = this.#card.querySelector('form:not([hidden]) :is(input, button):not([hidden])');
      if (first instanceof HTMLElement) first.focus();
    }
  }

  /** @param {string} problem */
  complain(problem) {
    setText(byId('join-problem'), problem);
    setText(byId('join-news'), '');
    this.#card.scrollTop = 0;
  }

  /**
   * @param {Element} element
   * @param {'click' | 'submit'} type
   * @param {() => unknown} action
   */
  on(element, type, action) {
    element.addEventListener(type, (event) => {
      event.preventDefault();
      // The second click of a double click may land on the next form.
      if (!(event instanceof MouseEvent && event.detail > 1)) void this.run(action);
    });
  }

  /**
   * Does one thing at a time, and shows the cause if it is refused.
   * @param {() => unknown} action
   */
  async run(action) {
    if (this.#card.ariaBusy === 'true') return;
    this.#card.ariaBusy = 'true';
    this.complain('');
    try {
      await action();
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      this.#onRefusal(error);
      this.complain(error.message);
    } finally {
      this.#card.ariaBusy = 'false';
    }
  }
}
