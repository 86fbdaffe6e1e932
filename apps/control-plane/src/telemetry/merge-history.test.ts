import * as fc from 'fast-check';
import { mergeHistory } from './merge-history.ts';

const ALL = [5, 4, 3, 2, 1].flatMap((slot_ms) =>
  ['c', 'b', 'a'].map((agent_id) => ({ slot_ms, agent_id })),
);

test('paging yields every result once and in order, however regions overlap and cut their replies', async () => {
  const region = fc.record({ held: fc.subarray(ALL), cutAt: fc.integer({ min: 1, max: 6 }) });
  await fc.assert(
    fc.asyncProperty(
      fc.array(region, { maxLength: 3 }),
      fc.integer({ min: 1, max: 6 }),
      async (regions, limit) => {
        const seen = [];
        for (let more = true; more;) {
          const pages = regions.map(({ held, cutAt }) => {
            const older = held.filter((result) => ALL.indexOf(result) > ALL.indexOf(seen.at(-1)));
            const results = older.slice(0, Math.min(limit, cutAt));
            return { results, more: older.length > results.length };
          });
          const page = mergeHistory(pages, limit);
          expect(page.results.length).toBeLessThanOrEqual(limit);
          expect(page.results.length).toBeGreaterThanOrEqual(page.more ? 1 : 0);
          seen.push(...page.results);
          more = page.more;
        }
        expect(seen).toEqual(
          ALL.filter((result) => regions.some(({ held }) => held.includes(result))),
        );
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});
