import type { Consumer, JsMsg } from '@nats-io/jetstream';

/** Bounds how far one fetch can overshoot the room that there was. */
const BATCHES_PER_FETCH = 32;
const FETCH_WAIT_MS = 1_000;

/** One fetch. It is left to run out, so that nothing already sent to us waits for redelivery. */
export async function fetchBatches(
  consumer: Consumer,
  onBatch: (message: JsMsg) => void,
): Promise<void> {
  const messages = await consumer.fetch({
    max_messages: BATCHES_PER_FETCH,
    expires: FETCH_WAIT_MS,
  });
  // The client stops counting heartbeats while it is disconnected.
  const overdue = setTimeout(() => messages.stop(), 3 * FETCH_WAIT_MS);
  try {
    for await (const message of messages) onBatch(message);
  } catch (error) {
    // A healthy NATS 2.9 now and then lets a fetch expire in silence. Real trouble fails the next call.
    if ((error as Error).message !== 'heartbeats missed') throw error;
  } finally {
    clearTimeout(overdue);
  }
}
