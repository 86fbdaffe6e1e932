import type { Command } from 'commander';
import { examples } from '../command/help.ts';

export function registerTokenCommands(program: Command): void {
  const create = ['probectl token create ci --role editor', 'For a pipeline that applies'] as const;
  const list = ['probectl token list', 'Names and roles; the server keeps only hashes'] as const;
  const revoke = ['probectl token delete ci', 'Revoke one'] as const;

  const token = program
    .command('token')
    .description('Manage API tokens')
    .addHelpText('after', examples(create, list, revoke));

  token
    .command('create')
    .description('Issue a token and print it, once')
    .argument('<NAME>', 'what to call it')
    .option('--role <ROLE>', 'viewer, editor or admin', 'viewer')
    .addHelpText('after', examples(create))
    .action(async (name: string, { role }: { role: string }) =>
      (await import('./tokens.ts')).createToken(name, role),
    );

  token
    .command('list')
    .description('List tokens')
    .addHelpText('after', examples(list))
    .action(async () => (await import('./tokens.ts')).listTokens());

  token
    .command('delete')
    .description('Revoke a token')
    .argument('<NAME>', 'as `token list` shows it')
    .addHelpText('after', examples(revoke))
    .action(async (name: string) => (await import('./tokens.ts')).deleteToken(name));
}
