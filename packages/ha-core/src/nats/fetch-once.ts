import type { Consumer, JsMsg } from '@nats-io/jetstream';

const FETCH_WAIT_MS = 1_000;

/** The fetch is left to run out, so that nothing already sent to us waits for redelivery. */
export async function fetchOnce(
  consumer: Consumer,
  maxMessages: number,
  onMessage: (message: JsMsg) => void,
): Promise<void> {
  const messages = await consumer.fetch({ max_messages: maxMessages, expires: FETCH_WAIT_MS });
  // The client stops counting heartbeats while it is disconnected.
  const overdue = setTimeout(() => messages.stop(), 3 * FETCH_WAIT_MS);
  try {
    for await (const message of messages) onMessage(message);
  } catch (error) {
    // A healthy NATS 2.9 now and then lets a fetch expire in silence. Real trouble fails the next call.
    if ((error as Error).message !== 'heartbeats missed') throw error;
  } finally {
    clearTimeout(overdue);
  }
}
