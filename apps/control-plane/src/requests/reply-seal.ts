/**
 * A reply kept for an Idempotency-Key may hold a new token, and its request a password. Both are
 * protected with keys derived from the caller's token, of which the database has only a hash.
 */
import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';
import { canonicalJson } from '@probectl/metadata';

export interface Reply<Body = unknown> {
  readonly status: number;
  readonly body: Body;
}

/** Stored as: format (1 byte), nonce, authentication tag, ciphertext. */
const FORMAT = 1;
const NONCE_END = 13;
const TAG_END = 29;

function derivedKey(token: string, purpose: string): Buffer {
  return Buffer.from(hkdfSync('sha256', token, 'probectl.idempotency', purpose, 32));
}

export function fingerprintOf(token: string, request: unknown): Buffer {
  return createHmac('sha256', derivedKey(token, 'request'))
    .update(canonicalJson(request) ?? '')
    .digest();
}

export function sealReply(token: string, reply: Reply): Buffer {
  const nonce = randomBytes(NONCE_END - 1);
  const cipher = createCipheriv('aes-256-gcm', derivedKey(token, 'reply'), nonce);
  const text = Buffer.concat([cipher.update(JSON.stringify(reply)), cipher.final()]);
  return Buffer.concat([Buffer.of(FORMAT), nonce, cipher.getAuthTag(), text]);
}

/** Undefined if a later release sealed it in another format. */
export function openReply(token: string, sealed: Buffer): Reply | undefined {
  if (sealed[0] !== FORMAT) return undefined;
  const nonce = sealed.subarray(1, NONCE_END);
  const decipher = createDecipheriv('aes-256-gcm', derivedKey(token, 'reply'), nonce);
  decipher.setAuthTag(sealed.subarray(NONCE_END, TAG_END));
  const text = Buffer.concat([decipher.update(sealed.subarray(TAG_END)), decipher.final()]);
  return JSON.parse(text.toString()) as Reply;
}
