import type { Command } from 'commander';
import { examples } from '../command/help.ts';

export function registerClusterCommands(program: Command): void {
  const cluster = program.command('cluster').description("Look after probectl's own databases");

  cluster
    .command('status')
    .description('Show nodes, roles, epoch, lag and RPO, per shard')
    .option('--shard <name>', 'only this shard')
    .addHelpText(
      'after',
      `${examples(
        ['probectl cluster status', 'See whether writes work, and why not'],
        ['probectl cluster status --shard main --json', 'The same for one shard, for a script'],
      )}\n\nIt exits 0 whenever an admin answers, even if the cluster is unhealthy.`,
    )
    .action(async (options: { shard?: string }) => {
      const { showClusterStatus } = await import('./status.ts');
      await showClusterStatus(options);
    });
}
