import { operationSchema } from '@probectl/contracts';
import { z } from 'zod';

/**
 * What the old primary's keeper tells the others, at `POST /v1/orders`. Each is safe to repeat.
 *
 * - `restart`: restart PostgreSQL, and answer once it streams again.
 * - `prepare`: the target makes its slots and a restartpoint, and awaits failover slots.
 * - `follow`: stream from the target. `detach` is the same, answered once the old link is gone.
 * - `promote`: the target takes over, or refuses for good.
 * - `conclude`: here is the outcome; stream from whichever node is now the primary.
 */
export const orderSchema = z.object({
  order: z.enum(['restart', 'prepare', 'follow', 'detach', 'promote', 'conclude']),
  operation: operationSchema,
});
export type Order = z.output<typeof orderSchema>['order'];

/** A refusal is final. An order that fails in any other way may yet take effect. */
export const orderReplySchema = z.object({ refused: z.string().optional() });
export type OrderReply = z.output<typeof orderReplySchema>;
