import { byAge, type Operation } from '@probectl/contracts';
import { LIMITS_MS } from './coordinator.ts';
import { replicasOf } from './duty.ts';
import type { Order, OrderReply } from './orders.ts';
import type { ParticipantPorts } from './ports.ts';

const CHECK_TIMEOUT_MS = 2_000;

/** A standby's side of a switchover. It never acts on a deadline: only on an order, or on an outcome. */
export class Participant {
  readonly #ports: ParticipantPorts;
  #takingOver: { readonly id: string; readonly reply: Promise<OrderReply> } | undefined;
  /** The operation whose promotion was last found not to be this node's. */
  #disowned: string | undefined;

  constructor(ports: ParticipantPorts) {
    this.#ports = ports;
  }

  async obey(order: Order, sent: Operation, signal: AbortSignal): Promise<OrderReply> {
    const ports = this.#ports;
    if (order === 'promote') return this.#takeOverOnce(sent);

    const operation = ports.ledger.merge(sent);
    if (order === 'conclude') return this.#conclude(operation, signal);
    const refused =
      this.#whyNotCurrent(operation) ?? (operation.state === 'running' ? undefined : OVER);
    if (refused) return { refused };
    if (ports.isPromoted()) return { refused: 'it is not a standby' };

    if (order === 'restart') await ports.restart(signal);
    else if (order === 'prepare') await ports.prepare(operation, signal);
    else await ports.follow(operation.to, order === 'follow' ? 'streaming' : 'detached', signal);
    return {};
  }

  /** Completes a promotion that a restart interrupted, even if the old primary never asks again. */
  async resume(): Promise<void> {
    const { ledger, node } = this.#ports;
    const operation = ledger.latest;
    if (operation?.to !== node || !operation.final_lsn || !this.#ports.isPromoted()) return;
    const inDoubt = operation.state === 'superseded' && this.#disowned !== operation.id;
    if (operation.state === 'decided' || inDoubt) await this.#takeOverOnce(operation);
  }

  /** A repeated order joins the first, so that one can never refuse while the other promotes. */
  #takeOverOnce(sent: Operation): Promise<OrderReply> {
    const running = this.#takingOver;
    if (running?.id === sent.id) return running.reply;
    if (running) return Promise.reject(new Error(`operation ${running.id} is promoting this node`));
    const reply = this.#takeOver(sent).finally(() => (this.#takingOver = undefined));
    this.#takingOver = { id: sent.id, reply };
    return reply;
  }

  /** It does not take the sender's signal: a promotion is never abandoned halfway. */
  async #takeOver(sent: Operation): Promise<OrderReply> {
    const ports = this.#ports;
    const held = sent.state === 'superseded' ? ports.ledger.merge(sent) : ports.ledger.get(sent.id);
    if (held?.state === 'switched') return {};
    // The epoch that superseded it may be its own, if this keeper died just after raising it.
    const inDoubt = held?.state === 'superseded' && ports.isPromoted();
    if (held && held.state !== 'running' && held.state !== 'decided' && !inDoubt)
      return { refused: held.error ?? OVER };
    // Neither answer is safe: that server may yet promote, after a refusal.
    if (ports.mayHaveSurvivor()) throw new Error(`the keeper of ${ports.node} is still starting`);

    const signal = ports.clock.timeout(LIMITS_MS.promote);
    const peers = [sent.from, ...replicasOf(sent)];
    const confirmed = await ports.hearFrom(peers, LIMITS_MS.hearsay, signal);
    if (!ports.isPromoted() && !ports.mayBePromoting()) {
      let obstacle = held ? await this.#obstacle(sent, confirmed) : 'it was never prepared';
      obstacle ??= this.#whyNotCurrent(ports.ledger.get(sent.id) ?? sent);
      // On disk before it is said, so that no later order for this operation is obeyed.
      if (obstacle) return this.#refuse(sent, 'rolling_back', obstacle);
    }
    if (!ports.isPromoted()) await ports.requestPromotion(signal);
    // Written while PostgreSQL works. If it is lost, the folder shows the promotion all the same.
    ports.ledger.merge(sent);

    // A later epoch is this operation's own, if only the record of it was lost; or else a failover's.
    const overtaken = this.#whyNotCurrent(sent);
    if (!(await ports.beginTerm(sent, !overtaken && !inDoubt, signal))) {
      this.#disowned = sent.id;
      return this.#refuse(sent, 'superseded', overtaken ?? 'another promotion came first');
    }
    await ports.awaitWritable(signal);
    ports.ledger.merge({
      ...sent,
      state: 'switched',
      epoch: sent.from_epoch + 1,
      error: undefined,
    });
    return {};
  }

  async #obstacle(operation: Operation, confirmed: boolean): Promise<string | undefined> {
    if (!confirmed) return 'its peers have not lately confirmed the term';
    const signal = this.#ports.clock.timeout(CHECK_TIMEOUT_MS);
    return this.#ports
      .obstacleToPromotion(operation, signal)
      .catch((error: Error) => error.message);
  }

  #refuse(sent: Operation, state: Operation['state'], error: string): OrderReply {
    this.#ports.ledger.merge({ ...sent, state, error });
    return { refused: error };
  }

  async #conclude(operation: Operation, signal: AbortSignal): Promise<OrderReply> {
    const ports = this.#ports;
    const { state, from, to } = operation;
    if (ports.ledger.latest?.id !== operation.id || ports.isPromoted()) return {};
    // Told late, it must not lead a standby back to a primary that has been replaced since.
    const stillLeads = to !== ports.node && ports.highestEpoch() <= operation.from_epoch + 1;
    if (state === 'switched' && stillLeads) await ports.follow(to, 'streaming', signal);
    const undone = state === 'rolling_back' || state === 'rolled_back';
    if (undone && !this.#whyNotCurrent(operation)) await ports.follow(from, 'streaming', signal);
    return {};
  }

  #whyNotCurrent(operation: Operation): string | undefined {
    const { ledger } = this.#ports;
    const epoch = this.#ports.highestEpoch();
    if (epoch > operation.from_epoch) return `epoch ${epoch} has been raised since`;
    return ledger.latest && byAge(ledger.latest, operation) > 0 ? OVER : undefined;
  }
}

const OVER = 'that operation is over';
