import { byId, showRows } from '../ui/dom.js';
import { SocialPanel } from './panel.js';

/** @import { SocialEvent } from '../protocol/schema.js' */

/** The party's roster, and invitations to others. */
export class PartyPanel extends SocialPanel {
  #invitationCount = 0;

  constructor() {
    super('party');
    this.onSubmit((invite) => ({ invite }));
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
    byId('party-form').hidden = !leads;
    this.write('summary', members.length ? `${members.length} members` : invitations.length ? 'invited' : '');
    showRows(byId('party-list'), [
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
    if (invitations.length > this.#invitationCount) this.element.open = true;
    this.#invitationCount = invitations.length;
  }
}
