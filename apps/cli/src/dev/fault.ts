import { orderStack, type Order } from '@probectl/devstack';
import { devDir } from '../client/connect.ts';
import { note, report } from '../terminal/output.ts';
import { suggest } from '../terminal/suggest.ts';
import { table } from '../terminal/table.ts';
import { shellWord } from '../terminal/text.ts';
import { explainFailure } from './explain-failure.ts';

export async function fault(order: Order): Promise<void> {
  const outcome = await orderStack(devDir(), order).catch(explainFailure);
  if (!('target' in order)) {
    report(outcome, () => [`The regions are ${outcome.partitioned ? 'cut apart' : 'connected'}.`]);
    if (outcome.partitioned) note(`To reconnect them: ${suggest('dev heal')}`);
    return;
  }

  const rows = Object.entries(outcome.processes).map(([name, { was, state }]) => [
    name,
    was,
    state,
  ]);
  report(outcome, () => [table(['PROCESS', 'WAS', 'NOW'], rows)]);
  const states = new Set(Object.values(outcome.processes).map(({ state }) => state));
  const target = shellWord(order.target);
  if (states.has('killed')) note(`To start what is killed: ${suggest(`dev start ${target}`)}`);
  if (states.has('frozen')) note(`To thaw what is frozen: ${suggest(`dev thaw ${target}`)}`);
}
