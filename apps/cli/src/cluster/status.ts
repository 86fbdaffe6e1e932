import { clusterStatusSchema } from '@probectl/contracts';
import { connectToAdmin } from '../client/connect.ts';
import { CommandError, EXIT } from '../command/failure.ts';
import { report } from '../terminal/output.ts';
import { readScope, type ScopeOptions } from './scope.ts';
import { statusLines } from './status-lines.ts';

export async function showClusterStatus(options: ScopeOptions): Promise<void> {
  const { shard, epochs } = readScope(options);
  const admin = await connectToAdmin();
  const status = await admin.get('/v1/cluster', clusterStatusSchema, { query: { shard } });
  report(status, () => statusLines(status));
  for (const [name, expected] of epochs) {
    const shards = status.shards.filter((shown) => shown.name === (name ?? shown.name));
    if (shards.length > 0 && shards.every(({ epoch }) => epoch === expected)) continue;
    throw new CommandError(
      EXIT.failed,
      'unexpected_epoch',
      `The epoch${name ? ` of ${name}` : ''} is not ${expected}.`,
    );
  }
}
