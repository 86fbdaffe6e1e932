import { CommanderError, type Command } from 'commander';
import { note, report, startOutput, wantsJson } from '../terminal/output.ts';
import { asCommandError, usageError } from './failure.ts';

/**
 * Runs a command line, and turns whatever ends it into output and an exit code. A command that
 * has an answer and has still failed calls `report` and sets `process.exitCode` itself.
 */
export async function run(program: Command, args: readonly string[]): Promise<void> {
  // Decided before parsing, since a command line that does not parse is answered in JSON too.
  const end = args.indexOf('--');
  startOutput({ json: args.slice(0, end < 0 ? undefined : end).includes('--json') });

  let help = '';
  for (const command of withDescendants(program)) {
    command
      .exitOverride((error) => {
        throw error.exitCode === 0 ? error : explainUsage(error, command);
      })
      .configureHelp({ showGlobalOptions: true })
      .configureOutput({
        writeOut: (text) => (help += text),
        writeErr: (text) => note(text.replace(/\n$/, '')),
        outputError: () => {},
        getOutHasColors: () => false,
        getErrHasColors: () => false,
      });
  }

  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) return fail(error);
    const text = help.trimEnd();
    report(error.code === 'commander.version' ? { version: text } : { help: text }, () => [text]);
  }
}

function fail(error: unknown): void {
  const { code, message, details, exitCode } = asCommandError(error);
  process.exitCode = exitCode;
  if (wantsJson()) report({ error: { code, message, ...details } }, () => []);
  note(`error: ${message}`);
  if (code === 'internal' && error instanceof Error) note(error.stack ?? '');
}

function explainUsage(error: CommanderError, command: Command): Error {
  if (error.code === 'commander.help') return usageError('Name one of the commands.');
  const names: string[] = [];
  for (let at: Command | null = command; at; at = at.parent) names.unshift(at.name());
  return usageError(
    `${error.message.replace(/^error: /, '')}\nSee \`${names.join(' ')} --help\` for examples.`,
  );
}

function withDescendants(command: Command): Command[] {
  return [command, ...command.commands.flatMap(withDescendants)];
}
