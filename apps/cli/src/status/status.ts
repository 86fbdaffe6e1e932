import { connectToApi } from '../client/connect.ts';
import { listAll, warnOfMissingRegions } from '../client/pages.ts';
import { report } from '../terminal/output.ts';
import { pasteable } from '../terminal/suggest.ts';
import { checkReply, statusTable, tally, worstFirst } from './status-table.ts';

export async function status(): Promise<void> {
  const listing = await listAll(await connectToApi(), '/v1/checks', checkReply);
  const items = worstFirst(listing.items);
  report({ ...listing, items }, () =>
    items.length > 0
      ? [statusTable(items), '', tally('check', items)]
      : [pasteable('There are no checks yet. Add some with `probectl apply -f checks.yaml`.')],
  );
  warnOfMissingRegions(listing);
}
