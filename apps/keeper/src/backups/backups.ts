import { setTimeout as sleep } from 'node:timers/promises';
import type { BackupHealth, BackupOrder, BackupReply } from '@probectl/contracts';
import type { BackupConfig } from '../config/config.ts';
import type { ManagedNode } from '../node/managed-node.ts';
import { Archiver } from './archiver.ts';
import { Repository } from './repository.ts';
import { discardStaging, locate, stageRestore } from './stage-restore.ts';

const ANSWER_WITHIN_MS = 5_000;

interface Job {
  readonly id: string;
  readonly reply: Promise<BackupReply>;
  over: boolean;
}

/** A keeper's side of backups, where a repository is configured. */
export class Backups {
  readonly #node: ManagedNode;
  readonly #repository: Repository;
  readonly #archiver: Archiver;
  readonly #stop: AbortSignal;
  /** The latest of each kind. */
  readonly #jobs = new Map<string, Job>();

  constructor(node: ManagedNode, config: BackupConfig, stop: AbortSignal) {
    this.#node = node;
    this.#repository = new Repository(node.config, config);
    this.#archiver = new Archiver(node, this.#repository);
    this.#stop = stop;
  }

  get health(): BackupHealth {
    return this.#archiver.health;
  }

  async start(): Promise<void> {
    await this.#repository.writeScript();
    await discardStaging(this.#node);
    void this.#archiver.run(this.#stop);
  }

  /** After the stop signal: waits until no server that was recovering is left. */
  async stopped(): Promise<void> {
    await this.#jobs.get('stage')?.reply;
  }

  obey(order: BackupOrder): Promise<BackupReply> {
    const carryOut = (): Promise<BackupReply> =>
      this.#carryOut(order).catch((error: Error) => ({ refused: error.message }));
    if (!('id' in order)) return carryOut();
    let job = this.#jobs.get(order.order);
    if (job?.id !== order.id) {
      if (job?.over === false) return this.#await(job).then(() => ({ pending: true }));
      const started: Job = {
        id: order.id,
        over: false,
        reply: carryOut().finally(() => (started.over = true)),
      };
      this.#jobs.set(order.order, (job = started));
    }
    return this.#await(job).then((reply) => {
      // A restore that is resumed keeps its id, and must be able to try again.
      if (reply.refused && order.order === 'stage') this.#jobs.delete('stage');
      return reply;
    });
  }

  #await({ reply }: Job): Promise<BackupReply> {
    return Promise.race([reply, sleep(ANSWER_WITHIN_MS, { pending: true }, { ref: false })]);
  }

  async #carryOut(order: BackupOrder): Promise<BackupReply> {
    const [repository, stop] = [this.#repository, this.#stop];
    switch (order.order) {
      case 'list':
        return { backups: await repository.backups(stop) };
      case 'take':
        return { backups: await this.#archiver.take(order.type) };
      case 'flush':
        return this.#archiver.flush().then(() => ({}));
      case 'locate':
        return { backups: [(await locate(repository, order.time, stop)).backup] };
      case 'stage':
        return { timeline: await stageRestore(this.#node, repository, order, stop) };
    }
  }
}
