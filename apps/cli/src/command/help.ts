/** For `command.addHelpText('after', examples(…))`. Each is a command line and what it does. */
export function examples(
  ...entries: readonly (readonly [command: string, does: string])[]
): string {
  return `\nExamples:\n${entries.map(([command, does]) => `  # ${does}\n  ${command}`).join('\n\n')}`;
}
