import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { test } from 'node:test';
import { hmacSha256 } from '../../main/resources/web/protocol/hmac.js';

test('agrees with OpenSSL for keys and messages on both sides of each block boundary', () => {
  for (let keyBytes = 1; keyBytes < 140; keyBytes++) {
    for (const messageBytes of [0, 16, 55, 56, 63, 64, 200]) {
      const key = Uint8Array.from({ length: keyBytes }, (_, i) => 37 * i + keyBytes);
      const message = Uint8Array.from({ length: messageBytes }, (_, i) => 255 - 11 * i);
      assert.deepEqual([...hmacSha256(key, message)], [...createHmac('sha256', key).update(message).digest()]);
    }
  }
});
