import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Backup, BackupHealth, KeeperData } from '@probectl/contracts';
import type { ManagedNode } from '../node/managed-node.ts';
import { DATABASE } from '../postgres/names.ts';
import { SuperuserSession } from '../postgres/superuser.ts';
import { dueBackup, mayArchive, missingFromArchive, planArchiving } from './plan-backups.ts';
import { COPY_TIMEOUT_MS, type Repository } from './repository.ts';

const TICK_MS = 1_000;
const REVIEW_MS = 600_000;
const RETRY_MS = 30_000;
const STEP_TIMEOUT_MS = 10_000;

/** What is known during one unbroken spell as the open primary. */
interface Spell {
  readonly data: KeeperData;
  readonly end: AbortController;
  /** The stanza exists, and is this database's. */
  ready?: boolean;
  preparing?: Promise<void>;
  mayHaveGap: boolean;
  /** WAL was dropped since the last backup, so PostgreSQL's count of what it archived is false. */
  dropped?: boolean;
  reviewAtMs: number;
  backups?: Backup[];
  archivedAtMs?: number;
  pushFails?: boolean;
  problem?: string;
}

/** Archives WAL and takes backups, for as long as this node is the open primary. */
export class Archiver {
  readonly #node: ManagedNode;
  readonly #repository: Repository;
  readonly #session: SuperuserSession;
  #spell: Spell | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(node: ManagedNode, repository: Repository) {
    this.#node = node;
    this.#repository = repository;
    this.#session = new SuperuserSession(node.config, DATABASE);
  }

  get health(): BackupHealth {
    const { backups, archivedAtMs, problem, pushFails, dropped } = this.#spell ?? {};
    const age = (atMs?: number): number | undefined =>
      atMs ? Math.max(0, Math.round((Date.now() - atMs) / 1_000)) : undefined;
    const problems = [
      dropped && 'WAL was dropped to save the disk',
      pushFails && "WAL does not reach the repository; see the keeper's log",
      problem,
    ];
    return {
      backup_age_seconds: age(Date.parse(backups?.at(-1)?.finished_at ?? '')),
      archive_age_seconds: age(archivedAtMs),
      problem: problems.filter(Boolean).join('; ') || undefined,
    };
  }

  async run(stop: AbortSignal): Promise<void> {
    stop.addEventListener('abort', () => this.#spell?.end.abort());
    while (!stop.aborted) {
      await this.#tick().catch((error: Error) => this.#node.logger.debug(error.message));
      await sleep(TICK_MS, undefined, { signal: stop }).catch(() => {});
    }
  }

  async take(type: 'full' | 'diff'): Promise<Backup[]> {
    const spell = await this.#requireSpell();
    return this.#inTurn(spell, () => this.#review(spell, type));
  }

  /** Puts all that is committed into the archive, and a commit after it, at which a recovery can stop. */
  async flush(): Promise<void> {
    const spell = await this.#requireSpell();
    const signal = AbortSignal.any([spell.end.signal, AbortSignal.timeout(STEP_TIMEOUT_MS)]);
    await this.#session.use(signal, (client) =>
      client.query(
        'BEGIN; SET LOCAL synchronous_commit = local; SELECT pg_current_xact_id(); COMMIT',
      ),
    );
    await this.#prepare(spell);
    await this.#repository.run(['check'], spell.end.signal);
  }

  async #requireSpell(): Promise<Spell> {
    await this.#tick();
    if (!this.#spell) throw new Error(`${this.#node.config.node} is not an open primary`);
    return this.#spell;
  }

  async #tick(): Promise<void> {
    const { observer, settings, logger } = this.#node;
    const { data, server } = await observer.observe();
    // A server that is slow to answer is no reason to give up a backup.
    if (!server && data?.role === 'primary') return;
    const open = data && mayArchive({ data, server });
    if (this.#spell && (!open || data.timeline !== this.#spell.data.timeline)) {
      this.#spell.end.abort();
      this.#spell = undefined;
      settings.archiving = 'hold';
      await settings.apply();
    }
    if (!open) return;
    const spell = (this.#spell ??= {
      data,
      end: new AbortController(),
      mayHaveGap: true,
      reviewAtMs: 0,
    });

    const waiting = (await this.#marked('.ready')).length;
    settings.archiving = planArchiving(Boolean(spell.ready), waiting);
    if (settings.archiving === 'drop') {
      logger.error({ segments: waiting }, 'dropping WAL that the repository has not taken');
      spell.dropped = spell.mayHaveGap = true;
      if (spell.reviewAtMs !== Infinity) spell.reviewAtMs = performance.now() + RETRY_MS;
    }
    await settings.apply();
    if (performance.now() >= spell.reviewAtMs) {
      spell.reviewAtMs = Infinity;
      this.#inTurn(spell, () => this.#review(spell)).catch(() => {});
    }

    const { rows } = await this.#session.use(AbortSignal.timeout(STEP_TIMEOUT_MS), (client) =>
      client.query<{ at: Date | null; fails: boolean | null }>(
        `SELECT last_archived_time AS at, last_failed_time > coalesce(last_archived_time, '-infinity') AS fails
         FROM pg_stat_archiver`,
      ),
    );
    spell.pushFails = Boolean(rows[0]?.fails);
    if (!spell.dropped) spell.archivedAtMs = rows[0]?.at?.getTime();
  }

  /** pgBackRest runs one backup at a time. */
  #inTurn<T>(spell: Spell, task: () => Promise<T>): Promise<T> {
    const done = this.#queue.then(task);
    this.#queue = done.then(
      () => Object.assign(spell, { problem: undefined, reviewAtMs: performance.now() + REVIEW_MS }),
      ({ message }: Error) => {
        if (!spell.end.signal.aborted) this.#node.logger.error(message);
        Object.assign(spell, { problem: message, reviewAtMs: performance.now() + RETRY_MS });
      },
    );
    return done;
  }

  async #review(spell: Spell, wanted?: 'full' | 'diff'): Promise<Backup[]> {
    const { signal } = spell.end;
    await this.#prepare(spell);
    spell.backups = await this.#repository.backups(signal);
    const type = wanted ?? dueBackup(spell.backups, Date.now(), spell.mayHaveGap);
    if (!type) return spell.backups;
    // pgBackRest reads the timeline from the last checkpoint, which may predate a promotion.
    await this.#session.use(AbortSignal.any([signal, AbortSignal.timeout(REVIEW_MS)]), (client) =>
      client.query('CHECKPOINT'),
    );
    await this.#repository.run(['backup', `--type=${type}`], signal, COPY_TIMEOUT_MS);
    spell.mayHaveGap = spell.dropped = false;
    spell.backups = await this.#repository.backups(signal);
    this.#node.logger.info({ label: spell.backups.at(-1)?.label }, 'took a backup');
    return spell.backups;
  }

  /** Callers share one attempt, since pgBackRest would refuse the second its lock. */
  #prepare(spell: Spell): Promise<void> {
    return (spell.preparing ??= this.#prepareNow(spell).finally(
      () => (spell.preparing = undefined),
    ));
  }

  /** Makes the stanza, pushes what an earlier primary did not, and has PostgreSQL archive. */
  async #prepareNow(spell: Spell): Promise<void> {
    const { folder, settings } = this.#node;
    const { signal } = spell.end;
    if (!spell.ready) await this.#repository.run(['stanza-create'], signal);
    if (spell.mayHaveGap) {
      const done = await this.#marked('.done');
      const archived = new Set((await this.#repository.archived(signal)).keys());
      for (const name of missingFromArchive(done, archived, spell.data)) {
        await this.#repository
          .run(['archive-push', join(folder.path, 'pg_wal', name)], signal)
          // A checkpoint may have removed it meanwhile. The backup that follows bridges that.
          .catch(
            (error: Error) => (signal.throwIfAborted(), this.#node.logger.warn(error.message)),
          );
      }
    }
    signal.throwIfAborted();
    spell.ready = true;
    settings.archiving = 'push';
    await settings.apply();
    await this.#session.until(
      AbortSignal.any([signal, AbortSignal.timeout(STEP_TIMEOUT_MS)]),
      `SELECT WHERE current_setting('archive_command') LIKE '%archive-push%'`,
      [],
    );
  }

  async #marked(mark: '.ready' | '.done'): Promise<string[]> {
    const names = await readdir(join(this.#node.folder.path, 'pg_wal', 'archive_status'));
    return names.filter((name) => name.endsWith(mark)).map((name) => name.slice(0, -mark.length));
  }
}
