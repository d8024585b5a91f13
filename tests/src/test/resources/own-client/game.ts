// A program of a studio that has only the npm package.
import { Player, Refused, Spectator, serverAt } from 'multiverse-client';
import { describe } from 'multiverse-client/properties.js';
import type { SocialReply } from 'multiverse-client/schema.js';

const server = serverAt(`http://${process.argv[2]}/`);

await new Player(server, 2n, 'Witness').start().catch((error: unknown) => {
  if (error instanceof Refused) console.log(`refused: ${error.reason}`);
});

const player = new Player(server, 2n, 'Typist');
await player.start();
const reply: SocialReply = await player.ask({ readInventory: true });
console.log(`coins: ${describe({ integer: reply.inventory?.goods?.coins })}`);

const spectator = new Spectator(server);
await spectator.start();
const names = () => [...spectator.perception.entities.values()].map(({ appearance }) => appearance.name).sort();
while (!names().includes('Typist') || names().length !== 2) await new Promise((resolve) => setTimeout(resolve, 20));
console.log(`a spectator sees ${names().join(', ')}`);
spectator.stop();
player.logOut();

/** Never called. Each line compiles only if the types catch its mistake. */
export function mistakes() {
  // @ts-expect-error There is no such message.
  player.on('Chatter', () => {});
  // @ts-expect-error An OID is a bigint.
  player.on('Chat', ({ sender }) => sender.toFixed());
  // @ts-expect-error There is no such request.
  void player.ask({ readMinds: true });
}
