import { domainToASCII } from 'node:url';
import { fillSecrets } from '@probectl/contracts';
import { unknown } from '../run/fault.ts';
import type { SecretSource } from './secret-source.ts';

/** Fills in secrets for one run, and remembers them so that its outcome can be cleared of them. */
export class RunSecrets {
  readonly #source: SecretSource;
  readonly #hidden: string[] = [];

  constructor(source: SecretSource) {
    this.#source = source;
  }

  fill(template: string, encode: (value: string) => string = String): string {
    return fillSecrets(template, (name) => {
      const value = this.#read(name);
      const encoded = encode(value);
      this.#hidden.push(value, encoded);
      return encoded;
    });
  }

  /** For a credential that did not come from a reference, or was built around one. */
  hide(value: string): void {
    this.#hidden.push(value);
  }

  redact(text: string): string {
    const spellings = new Set(this.#hidden.flatMap(spellingsOf).filter(Boolean));
    // Longest first, so that a secret inside another leaves nothing of the longer one.
    return [...spellings]
      .sort((a, b) => b.length - a.length)
      .reduce((clean, spelling) => clean.replaceAll(spelling, '***'), text);
  }

  #read(name: string): string {
    let value;
    try {
      value = this.#source.get(name);
    } catch (error) {
      throw unknown('secret_unreadable', `The secret ${name} cannot be read: ${String(error)}`);
    }
    if (value !== undefined) return value.toWellFormed();
    throw unknown(
      'secret_missing',
      `The secret ${name} is not set where this check runs; set PROBECTL_SECRET_${name}, or put a file ${name} in PROBECTL_SECRETS_DIR`,
    );
  }
}

/** The ways in which servers commonly echo a value. */
function spellingsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  return [
    value,
    encodeURI(value),
    encodeURIComponent(value),
    new URLSearchParams({ v: value }).toString().slice(2),
    JSON.stringify(value).slice(1, -1),
    bytes.toString('latin1'),
    bytes.toString('base64').replace(/=+$/, ''),
    bytes.toString('base64url'),
    bytes.toString('hex'),
    /^[\p{L}\p{N}.-]+$/u.test(value) ? domainToASCII(value) : '',
  ].flatMap((spelling) => [spelling, spelling.toLowerCase(), spelling.toUpperCase()]);
}
