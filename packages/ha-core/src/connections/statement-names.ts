/** SQL text, or text that the server keeps, parsed and planned, under a name. */
export type Sql = string | { readonly name: string; readonly text: string };

/** Bounds the server's memory for one session. Further texts are planned each time. */
const MAX_NAMES = 64;

/** The names of one session's prepared statements. */
export class StatementNames {
  readonly #names = new Map<string, string>();
  readonly #succeeded = new Set<string>();
  #given = 0;

  of(text: string): Sql {
    if (!this.#names.has(text) && this.#given < MAX_NAMES) {
      this.#names.set(text, `ha_core_${++this.#given}`);
    }
    const name = this.#names.get(text);
    return name ? { name, text } : text;
  }

  noteSuccess(text: string): void {
    if (this.#names.has(text)) this.#succeeded.add(text);
  }

  hasSucceeded(text: string): boolean {
    return this.#succeeded.has(text);
  }

  /** After a first run that fails, pg may take a statement for parsed when only its preamble was. */
  forget(text: string): void {
    this.#names.delete(text);
  }
}
