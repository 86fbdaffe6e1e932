import { askKeeper, type KeeperAnswer, type KeeperReport } from '@probectl/contracts';
import type { Logger } from 'pino';
import type { KeeperConfig } from '../config/config.ts';
import { DataFolder } from '../folder/data-folder.ts';
import { NodeRecord } from '../folder/node-record.ts';
import { NodeStatus } from './node-status.ts';
import { Observer } from './observer.ts';

/** The one node that this keeper runs: what it has on disk, and what it can see. */
export class ManagedNode {
  readonly config: KeeperConfig;
  readonly logger: Logger;
  readonly record: NodeRecord;
  readonly folder: DataFolder;
  readonly status: NodeStatus;
  readonly observer: Observer;

  constructor(config: KeeperConfig, logger: Logger) {
    this.config = config;
    this.logger = logger;
    this.record = new NodeRecord(config.dataDir, { shard: config.shard.name, node: config.node });
    this.folder = new DataFolder(config.dataDir);
    this.status = new NodeStatus(logger);
    this.observer = new Observer(config, this.folder);
  }

  askPeers(signal: AbortSignal): Promise<KeeperAnswer[]> {
    const { shard, node, token } = this.config;
    const peers = shard.nodes.filter(({ name }) => name !== node);
    return Promise.all(peers.map((peer) => askKeeper(peer, { shard: shard.name, token, signal })));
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
      closed_reason: role === 'primary' && gate.kind === 'closed' ? gate.reason : undefined,
      upstream: role === 'standby' ? upstream : undefined,
      ...observed,
    };
  }
}
