import { stopStack } from '@probectl/devstack';
import { devDir } from '../client/connect.ts';
import { report } from '../terminal/output.ts';
import { explainFailure } from './explain-failure.ts';

export async function down(): Promise<void> {
  const dir = devDir();
  const { wasRunning } = await stopStack(dir).catch(explainFailure);
  report({ dir, was_running: wasRunning }, () => [
    wasRunning ? `Stopped. Its data stays in ${dir}.` : `No stack is running in ${dir}.`,
  ]);
}
