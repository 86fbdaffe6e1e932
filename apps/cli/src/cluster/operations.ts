import { operationListSchema, operationSchema } from '@probectl/contracts/core';
import { z } from 'zod';
import { connectToAdmin } from '../client/connect.ts';
import { checked } from '../command/checked.ts';
import { report } from '../terminal/output.ts';
import { followOperation } from './follow.ts';
import { operationTable } from './operation-lines.ts';
import { readScope, type ScopeOptions } from './scope.ts';

export async function showOperations(
  given: string | undefined,
  options: ScopeOptions,
): Promise<void> {
  const { shard } = readScope(options);
  const id = checked('ID', z.uuid("must be an operation's id").optional(), given?.toLowerCase());
  const admin = await connectToAdmin();
  if (id)
    return followOperation(
      admin,
      await admin.get(`/v1/cluster/operations/${id}`, operationSchema, { query: { shard } }),
    );
  const { items } = await admin.get('/v1/cluster/operations', operationListSchema, {
    query: { shard },
  });
  report({ items }, () => [
    items.length > 0 ? operationTable(items) : 'There have been no operations.',
  ]);
}
