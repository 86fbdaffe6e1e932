import { clusterStatusSchema, slugSchema } from '@probectl/contracts';
import { connectToAdmin } from '../client/connect.ts';
import { checked } from '../command/checked.ts';
import { report } from '../terminal/output.ts';
import { statusLines } from './status-lines.ts';

export async function showClusterStatus(options: { readonly shard?: string }): Promise<void> {
  const shard = checked('--shard', slugSchema.optional(), options.shard);
  const admin = await connectToAdmin();
  const status = await admin.get('/v1/cluster', clusterStatusSchema, { query: { shard } });
  report(status, () => statusLines(status));
}
