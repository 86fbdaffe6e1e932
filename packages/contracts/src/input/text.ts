import { z } from 'zod';

/** Free text. PostgreSQL stores neither NUL nor half a surrogate pair, so both stop here. */
export function text(maxLength: number): z.ZodString {
  return z
    .string()
    .max(maxLength)
    .refine((value) => value.isWellFormed() && !value.includes('\0'), {
      error: 'holds a NUL or a broken character; remove it',
    });
}

/** What a person calls a check, agent, token or channel. It is one segment of an API path. */
export const nameSchema = text(200).regex(/^(?!\.\.?$)(?!\s)[^\p{Cc}/]+(?<!\s)$/u, {
  error: 'must be one line, not empty, with no "/" and no space at either end',
});

/** A region, location or shard. It appears in bus subjects, slot names and metric labels. */
export const slugSchema = z
  .string()
  .toLowerCase()
  .regex(/^[a-z0-9](?:[a-z0-9-]{0,30}[a-z0-9])?$/, {
    error: 'must be at most 32 letters, digits and inner hyphens, such as "us-east"',
  });

/** A list, which may be written without brackets when it has one item. */
export function oneOrMany<T extends z.ZodType>(
  item: T,
  maxItems: number,
): z.ZodType<z.output<T>[], z.input<T> | z.input<T>[]> {
  return z.union([z.array(item).min(1).max(maxItems), item.transform((one) => [one])]);
}

/** A map with a bounded number of entries. */
export function boundedRecord<K extends z.ZodString, V extends z.ZodType>(
  key: K,
  value: V,
  maxEntries: number,
): z.ZodRecord<K, V> {
  return z.record(key, value).refine((entries) => Object.keys(entries).length <= maxEntries, {
    error: `has more than ${maxEntries} entries; remove some`,
  });
}
