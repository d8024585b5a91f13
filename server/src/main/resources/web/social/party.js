import { byId } from '../ui/dom.js';
import { counted } from '../ui/words.js';
import { SocialPanel } from './panel.js';

/** @import { SocialEvent } from '../protocol/schema.js' */
/** @import { Hud } from '../ui/hud.js' */

/** The party's roster, and invitations to others. */
export class PartyPanel extends SocialPanel {
  #form = byId('party-form');

  /** @param {Hud} hud */
  constructor(hud) {
    super('party', hud);
    this.onSubmit(
      (invite) => ({ invite }),
      (name) => `You invited ${name}`,
    );
  }

  /** @override */
  reset() {
    this.hear({ party: { id: 0n, members: [], invitations: [] } });
  }

  /**
   * @override
   * @param {SocialEvent} event
   */
  hear({ party }) {
    if (!party) return;
    const { members, invitations } = party;
    const leads = !members.length || members[0].oid === this.ownOid;
    this.#form.hidden = !leads;
    this.showSummary(members.length ? counted(members.length, 'member') : '');
    this.showAsking(
      invitations.map(({ senderName }) => senderName),
      'invites you to a party',
    );
    this.showRows([
      ...members.map(({ oid, name }, place) => {
        const note = place ? '' : 'leader';
        if (oid === this.ownOid) return this.row(name, note, { Leave: { leaveParty: true } });
        return this.row(name, note, leads ? { Promote: { promote: name }, Kick: { kick: name } } : {});
      }),
      ...invitations.map(({ senderName }) =>
        this.row(senderName, 'invites you', {
          Accept: { acceptInvitation: senderName },
          No: { declineInvitation: senderName },
        }),
      ),
    ]);
  }
}
