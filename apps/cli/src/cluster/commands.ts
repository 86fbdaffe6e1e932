import type { Command } from 'commander';
import { examples } from '../command/help.ts';
import type { OperateOptions } from './operate.ts';
import type { ScopeOptions } from './scope.ts';

const EXIT_CODES =
  '\n\nExit 0: the primary has moved. 1: it has not, and nothing is left to do. 3: not known yet.';

export function registerClusterCommands(program: Command): void {
  const cluster = program.command('cluster').description("Look after probectl's own databases");
  const command = (name: string, description: string): Command =>
    cluster
      .command(name)
      .description(description)
      .option('--shard <NAME>', 'only this shard')
      .option(
        '--expect-epoch <N>',
        'refuse unless this is the epoch; also SHARD=N, or several of those',
        (value, earlier: string[] | undefined) => [...(earlier ?? []), ...value.split(',')],
      )
      .option('--yes', 'do not ask at a terminal');
  const operation = (kind: 'switchover' | 'restart', description: string): Command =>
    command(kind, description)
      .option(
        '--to <NODE_OR_REGION>',
        "the next primary (default: the best, in the primary's region if possible)",
      )
      .option('--dry-run', 'run the preflight checks and print the plan')
      .option('--timeout <DURATION>', 'roll back if the move is not decided by then', '30s')
      .option('--drop-logical-slots', 'give up logical slots that cannot follow the primary')
      .action(async (options: OperateOptions) =>
        (await import('./operate.ts')).operate(kind, options),
      );

  command('status', 'Show nodes, roles, epoch, lag and RPO, per shard')
    .addHelpText(
      'after',
      `${examples(
        ['probectl cluster status', 'See whether writes work, and why not'],
        ['probectl cluster status --shard main --json', 'The same for one shard, for a script'],
      )}\n\nIt exits 0 whenever an admin answers, even if the cluster is unhealthy.`,
    )
    .action(async (options: ScopeOptions) =>
      (await import('./status.ts')).showClusterStatus(options),
    );

  operation('switchover', 'Move the primary, failing no request').addHelpText(
    'after',
    examples(
      ['probectl cluster switchover --to eu-west --dry-run', 'See whether it could, and how'],
      ['probectl cluster switchover --to eu-west --expect-epoch 3 --yes', 'From a script'],
    ) + EXIT_CODES,
  );

  operation(
    'restart',
    'Restart the replicas in turn, then switch over and restart the old primary',
  ).addHelpText(
    'after',
    examples(['probectl cluster restart', 'Apply a setting or a minor upgrade']) + EXIT_CODES,
  );

  cluster
    .command('operations')
    .description('List switchovers and restarts, or show the steps of one')
    .argument('[ID]', 'an operation, which is followed if it is still under way')
    .option('--shard <NAME>', 'only this shard')
    .addHelpText('after', examples(['probectl cluster operations', 'The latest 100, newest first']))
    .action(async (id: string | undefined, options: ScopeOptions) =>
      (await import('./operations.ts')).showOperations(id, options),
    );
}
