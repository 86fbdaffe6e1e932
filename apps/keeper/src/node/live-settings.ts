import type { Identity } from '@probectl/contracts';
import type { Archiving } from '../backups/plan-backups.ts';
import { replaceFile } from '../folder/replace-file.ts';
import type { Postmaster } from '../postgres/postmaster.ts';
import { renderSettings, settingsFile } from '../postgres/settings.ts';
import { writeIdentity } from '../postgres/tls.ts';
import type { ManagedNode } from './managed-node.ts';

/** Keeps the node's settings file, and the running server, in step with what the keeper knows. */
export class LiveSettings {
  postmaster: Postmaster | undefined;
  /** Whether `postmaster` has answered yet. Just after its start, a reload would kill it. */
  answering = false;
  upstreamIsUp = true;
  detached = false;
  archiving: Archiving = 'hold';
  /** Whether `postmaster` was started with no way in for services. */
  isolated = false;
  synchronousOverride: readonly string[] | undefined;
  readonly #node: ManagedNode;
  #written: string | undefined;
  /**
   * Whether the server may have read something other than what is on disk. Comparing texts would not
   * tell: a starting server reads the file at a moment of its own, and may catch one that is taken back.
   */
  #stale = false;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(node: ManagedNode) {
    this.#node = node;
  }

  /** Each call renders afresh after those before it, so an older wish never overwrites a newer. */
  apply(): Promise<void> {
    const applied = this.#queue.then(() => this.#applyNow());
    this.#queue = applied.catch(() => {});
    return applied;
  }

  /** New connections get this certificate; open ones go on. */
  async renew(identity: Identity): Promise<void> {
    await writeIdentity(this.#node.config, identity);
    this.#stale = true;
    if (this.postmaster) await this.apply();
  }

  /** Also wakes the server's processes. One that has not answered yet is left alone. */
  reload(): void {
    if (!this.answering) return;
    this.#stale = false;
    this.postmaster?.reload();
  }

  async start(launch: () => Postmaster): Promise<Postmaster> {
    Object.assign(this, {
      answering: false,
      upstreamIsUp: true,
      detached: false,
      archiving: 'hold',
      synchronousOverride: undefined,
    });
    // The file may be why the last server stopped.
    this.#written = undefined;
    await this.apply();
    this.#stale = false;
    return (this.postmaster = launch());
  }

  async #applyNow(): Promise<void> {
    const { config, record, status, duty, role } = this.#node;
    const text = renderSettings(config, {
      isStandby: role === 'standby',
      closed: role === 'primary' && (status.gate.kind === 'closed' || Boolean(duty.handingOver)),
      pinnedTo: duty.pinnedTo,
      archiving: this.archiving,
      synchronousOverride: role === 'primary' ? this.synchronousOverride : undefined,
      upstream: role === 'primary' || this.detached ? undefined : record.current.upstream,
      upstreamIsUp: this.upstreamIsUp,
      version: this.#node.version,
    });
    if (text !== this.#written) {
      await replaceFile(settingsFile(config), text, { flush: false });
      this.#written = text;
      this.#stale = true;
    }
    if (this.#stale) this.reload();
  }
}
