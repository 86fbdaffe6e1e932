import { LIMITS } from '@probectl/contracts/core';
import { z } from 'zod';
import { CommandError, EXIT } from '../command/failure.ts';
import { note } from '../terminal/output.ts';
import { count, oneLine } from '../terminal/text.ts';
import type { Client, RequestOptions } from './client.ts';

/** Ten million items, so only a server that would never end gets this far. */
const MAX_PAGES = 10_000;

export interface Listing<T> {
  readonly items: T[];
  /** Regions that some page could not draw on. */
  readonly missing_regions: string[];
}

interface ListOptions {
  readonly query?: RequestOptions['query'];
  readonly limit?: number;
  /** For what else a page has. */
  readonly onPage?: (page: Readonly<Record<string, unknown>>) => void;
}

/** A list from the API, followed from page to page until it ends or has `limit` items. */
export async function listAll<T extends z.ZodType>(
  client: Client,
  path: string,
  item: T,
  { query, limit = Infinity, onPage }: ListOptions = {},
): Promise<Listing<z.output<T>>> {
  const pageSchema = z.looseObject({
    items: z.array(item),
    next: z.string().nullish(),
    missing_regions: z.array(z.string()).default([]),
  });
  const items: z.output<T>[] = [];
  const missing = new Set<string>();
  const cursors = new Set<string>();
  let cursor: string | undefined;
  do {
    const pageSize = Math.min(LIMITS.pageItems, limit - items.length);
    const page = await client.get(path, pageSchema, {
      query: { ...query, limit: pageSize, cursor },
    });
    onPage?.(page);
    items.push(...page.items.slice(0, limit - items.length));
    for (const region of page.missing_regions) missing.add(region);
    cursor = page.next ?? undefined;
    if (cursor && cursors.has(cursor)) {
      const message = 'The server sent the same page twice. Is a cache in front of it?';
      throw new CommandError(EXIT.unknown, 'unexpected_reply', message);
    }
    if (cursor && cursors.add(cursor).size >= MAX_PAGES) {
      const message = `The list has not ended after ${count(MAX_PAGES, 'page')}. Narrow it.`;
      throw new CommandError(EXIT.unknown, 'unexpected_reply', message);
    }
  } while (cursor && items.length < limit);
  return { items, missing_regions: [...missing].sort() };
}

export function warnOfMissingRegions({
  missing_regions: regions,
}: Pick<Listing<unknown>, 'missing_regions'>): void {
  if (regions.length === 0) return;
  note(
    oneLine(`warning: ${regions.join(', ')} did not answer, so results stored there are left out.`),
  );
}
