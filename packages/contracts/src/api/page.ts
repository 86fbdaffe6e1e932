import { z } from 'zod';
import { LIMITS } from '../limits.ts';

export const pageQuerySchema = z.strictObject({
  limit: z.coerce.number('must be a number').int().min(1).max(LIMITS.pageItems).default(100),
  cursor: z.string().max(2_048).optional().describe('The `next` of the page before'),
});
export type PageQuery = z.output<typeof pageQuerySchema>;

export interface Page<T> {
  items: T[];
  next: string | null;
}

export function pageSchema<T extends z.ZodType>(
  item: T,
): z.ZodObject<{ items: z.ZodArray<T>; next: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), next: z.string().nullable() });
}

/** Part of every reply that draws on telemetry. */
export const coverageShape = {
  missing_regions: z.array(z.string()).describe('Regions whose results could not be read'),
};
