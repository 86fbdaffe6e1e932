import type { KeeperData, KeeperReport } from '@probectl/contracts';
import type { Logger } from 'pino';
import type { Backups } from '../backups/backups.ts';
import type { KeeperConfig } from '../config/config.ts';
import { DataFolder } from '../folder/data-folder.ts';
import { NodeRecord } from '../folder/node-record.ts';
import { DATABASE } from '../postgres/names.ts';
import { SuperuserSession } from '../postgres/superuser.ts';
import { dutyUnder, type Duty } from '../switchover/duty.ts';
import { Ledger } from '../switchover/ledger.ts';
import { LiveSettings } from './live-settings.ts';
import { NodeStatus } from './node-status.ts';
import { Observer } from './observer.ts';
import { Peers } from './peers.ts';

/** The one node that this keeper runs: what it has on disk, and what it can see. */
export class ManagedNode {
  readonly config: KeeperConfig;
  /** As `server_version_num`. */
  readonly version: number;
  readonly logger: Logger;
  readonly record: NodeRecord;
  readonly ledger: Ledger;
  readonly folder: DataFolder;
  readonly status: NodeStatus;
  /** Shared, so that a failover's steps find a backend that has logged in and loaded its catalogs. */
  readonly session: SuperuserSession;
  readonly observer: Observer;
  readonly peers: Peers;
  readonly settings = new LiveSettings(this);
  /** As the keeper last acted on it. The folder shows a promotion first. */
  role: KeeperData['role'];
  /** The keeper is about to stop, so no rejoin is worth beginning. */
  leaving = false;
  restartWanted = false;
  /** For one start only: the shard has just been created, so no peer can hold a later term of it. */
  startsOpen = false;
  backups: Backups | undefined;
  #resting = new AbortController();

  constructor(config: KeeperConfig, version: number, logger: Logger) {
    this.config = config;
    this.version = version;
    this.logger = logger;
    this.record = new NodeRecord(config.dataDir, { shard: config.shard.name, node: config.node });
    this.ledger = new Ledger(this.record.operations);
    this.folder = new DataFolder(config.dataDir);
    this.status = new NodeStatus(logger);
    this.session = new SuperuserSession(config, DATABASE);
    this.observer = new Observer(config, this.folder, this.session);
    this.peers = new Peers(config, this.record, this.ledger, this.folder);
    this.role = 'standby';
  }

  get duty(): Duty {
    const { all } = this.ledger;
    const done = all.findIndex(({ id }) => id === this.record.current.rejoinedAfter);
    return dutyUnder(all.slice(done + 1), this.config.node, this.role);
  }

  /** A standby has become a primary. It needs no confirming: the fence waits for its epoch. */
  notePromotion(): void {
    if (this.role === 'primary') return;
    const { latest } = this.ledger;
    if (latest?.to !== this.config.node || latest.state === 'rolled_back') {
      this.logger.warn(
        'promoted from outside the keeper; the fence refuses writes until cluster_promote is called',
      );
    }
    this.status.setGate({ kind: 'open' });
    this.role = 'primary';
    this.record.update({ upstream: undefined, rejoin: undefined, rewound: undefined });
  }

  /** The terms whose primaries are known to have handed over everything they acknowledged. */
  get handedOver(): string[] {
    return this.ledger.all
      .filter(({ state, kind }) => state === 'switched' && kind !== 'failover')
      .map(({ from_term }) => from_term);
  }

  /** Aborts at the next `wake`. Take it before looking, so that none is missed. */
  nextWake(): AbortSignal {
    if (this.#resting.signal.aborted) this.#resting = new AbortController();
    return this.#resting.signal;
  }

  /** Has the keeper look at its node and peers now. */
  wake(): void {
    this.#resting.abort();
  }

  restartPostgres(): void {
    this.restartWanted = true;
    this.wake();
  }

  /** Restarts an isolated server that a later failover has chosen after all, and says if it is one. */
  endLapsedIsolation(): boolean {
    const lapsed = this.settings.isolated && !this.duty.isolated;
    if (lapsed) this.restartPostgres();
    return lapsed;
  }

  async report(): Promise<KeeperReport> {
    const observed = await this.observer.observe();
    const { phase, detail, gate } = this.status;
    const { shard, node, heldData, highestEpoch, upstream } = this.record.current;
    const role = observed.data?.role;
    return {
      version: 1,
      node,
      shard,
      phase,
      detail,
      held_data: heldData,
      highest_epoch: highestEpoch,
      closed_reason:
        role === 'primary' && this.role === role && gate.kind === 'closed'
          ? gate.reason
          : undefined,
      upstream: role === 'standby' ? upstream : undefined,
      operation: this.ledger.latest,
      regions: this.config.shard.regions,
      handed_over: this.handedOver,
      primary_seen: this.peers.primarySeen,
      backups: this.backups?.health,
      ...observed,
    };
  }
}
