import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  isOver,
  keeperRequestSchema,
  type KeeperRequest,
  type Operation,
  type OperationReply,
} from '@probectl/contracts';
import { Survivor } from '../failover/survivor.ts';
import type { ManagedNode } from '../node/managed-node.ts';
import { Coordinator } from './coordinator.ts';
import { oldPrimaryPorts } from './old-primary.ts';
import { Participant } from './participant.ts';
import type { CoordinatorPorts } from './ports.ts';
import { preflight } from './preflight.ts';
import { standbyPorts } from './standby.ts';

/** With PostgreSQL's own 10 s to stop, this fits Kubernetes's default grace of 30 s. */
const HAND_OVER_MS = { switchover: 10_000, inAll: 18_000 };

/** This keeper's part in operations: it runs those that start while its node is the primary. */
export class Operations {
  readonly participant: Participant;
  readonly survivor: Survivor;
  readonly #node: ManagedNode;
  readonly #ports: CoordinatorPorts;
  readonly #stop: AbortSignal;

  constructor(node: ManagedNode, stop: AbortSignal) {
    this.#node = node;
    this.#ports = oldPrimaryPorts(node);
    this.#stop = stop;
    const standby = standbyPorts(node);
    this.participant = new Participant(standby);
    this.survivor = new Survivor(node, standby);
  }

  /** Takes up whatever a restart interrupted. */
  resume(): void {
    const { ledger, config } = this.#node;
    for (const operation of ledger.all) {
      if (operation.from !== config.node || operation.finished_at || operation.kind === 'failover')
        continue;
      this.#launch(operation, (coordinator) => coordinator.resume());
    }
  }

  /** Newest first. A rejoin says what it is doing. */
  list(): Operation[] {
    const { ledger, config, status } = this.#node;
    const doing = [status.phase, status.detail].filter(Boolean).join(': ');
    return ledger.all.toReversed().map((operation) => {
      const rejoining =
        operation.from === config.node && operation.state === 'switched' && !operation.finished_at;
      return rejoining && status.phase !== 'running'
        ? { ...operation, progress: doing }
        : operation;
    });
  }

  async request(request: KeeperRequest): Promise<OperationReply> {
    const { config, ledger, peers } = this.#node;
    const [others, own] = await Promise.all([peers.ask(this.#stop), this.#node.report()]);
    // Nothing is awaited from here on, so of two requests only one finds the shard free.
    const repeated = ledger.get(request.id);
    if (repeated) return { outcome: 'started', operation: repeated };
    const report = { ...own, operation: ledger.latest };
    const answers = [{ node: config.node, kind: 'heard', report } as const, ...others];
    const result = preflight({ shard: config.shard, node: config.node, answers, request });
    if (result.kind === 'refuse') return { outcome: 'refused', failed: result.failed };
    if (request.dry_run) return { outcome: 'planned', shard: config.shard.name, plan: result.plan };

    const { id, kind, actor, timeout_ms } = request;
    const operation = ledger.merge({
      id,
      kind,
      shard: config.shard.name,
      number: (ledger.latest?.number ?? 0) + 1,
      revision: 1,
      actor,
      ...result.plan,
      timeout_ms,
      state: 'running',
      pinned: false,
      started_at: new Date().toISOString(),
      steps: [],
    });
    this.#launch(operation, (coordinator) => coordinator.run());
    return { outcome: 'started', operation };
  }

  /** Moves the primary away before this keeper stops, if it can. It never throws, and is bounded. */
  async handOver(): Promise<void> {
    const { config, folder, ledger, logger } = this.#node;
    this.#node.leaving = true;
    if (config.shard.nodes.length === 1) return;
    const signal = AbortSignal.any([this.#stop, this.#ports.clock.timeout(HAND_OVER_MS.inAll)]);
    const settled = async (): Promise<void> => {
      const isOurs = ({ from, to }: Operation): boolean =>
        from === config.node || to === config.node;
      while (ledger.latest && !isOver(ledger.latest) && isOurs(ledger.latest))
        await sleep(20, undefined, { signal });
    };
    try {
      await settled();
      if (folder.inspect()?.role !== 'primary' || this.#node.duty.handingOver) return;
      const reply = await this.request(
        keeperRequestSchema.parse({
          id: randomUUID(),
          kind: 'switchover',
          timeout_ms: HAND_OVER_MS.switchover,
          actor: { type: 'system', name: `the keeper of ${config.node}, which was told to stop` },
        }),
      );
      if (reply.outcome === 'refused')
        throw new Error(reply.failed.map(({ problem }) => problem).join('; '));
      await settled();
    } catch (error) {
      logger.warn(`stopping as the primary, with no switchover: ${(error as Error).message}`);
    }
  }

  #launch(operation: Operation, run: (coordinator: Coordinator) => Promise<void>): void {
    const { logger, ledger } = this.#node;
    const { id, kind, to } = operation;
    logger.info({ operation: id, to }, `${kind} under way`);
    run(new Coordinator(this.#ports, operation, this.#stop)).then(
      () => {
        const { state, pause_ms, error, steps } = ledger.get(id) ?? operation;
        logger.info({ operation: id, pause_ms, error, steps }, `${kind} is ${state}`);
      },
      (error: Error) => {
        // Its record could not be written. Going on without one could undo a decision.
        logger.fatal({ operation: id }, `cannot record the operation: ${error.message}`);
        process.exit(1);
      },
    );
  }
}
