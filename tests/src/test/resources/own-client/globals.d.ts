// All that these programs use of Node.js. The package's own types must need neither that nor the DOM.
declare const console: { log(text: string): void };
declare const process: { argv: string[] };
declare function setTimeout(callback: (value?: unknown) => void, delayMs: number): unknown;
