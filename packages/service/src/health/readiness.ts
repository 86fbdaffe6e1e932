/** A service is ready while it can read a database, and while any condition given here holds. */
export class Readiness {
  readonly #conditions: (() => boolean)[] = [];

  get withoutDatabase(): boolean {
    return this.#conditions.some((holds) => holds());
  }

  /** `holds` answers from memory. */
  alsoWhile(holds: () => boolean): void {
    this.#conditions.push(holds);
  }
}
