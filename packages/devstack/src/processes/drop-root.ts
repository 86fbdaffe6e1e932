import { execFileSync, spawnSync } from 'node:child_process';
import { chownSync } from 'node:fs';
import { DevstackError } from '../devstack-error.ts';
import { findProgram } from '../programs/find-program.ts';

export interface Command {
  readonly file: string;
  readonly args: readonly string[];
  readonly uid?: number;
  readonly gid?: number;
}

let nobody: { uid: number; gid: number } | undefined;

/** Who runs PostgreSQL in root's place, if we are root. */
function standIn(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string): number => Number(execFileSync('id', [flag, 'nobody']));
  return (nobody ??= { uid: id('-u'), gid: id('-g') });
}

/** Gives a file or folder of ours to the user that `withoutRoot` runs commands as. */
export function handOver(path: string): void {
  const user = standIn();
  if (user) chownSync(path, user.uid, user.gid);
}

/**
 * PostgreSQL refuses root, so as root this makes `command` run as `nobody`.
 *
 * Root's clone often lies under a home that is closed to others. That is not ours to open, so only
 * when the program or one of `needs` is out of reach, it keeps the right to pass file permissions.
 */
export function withoutRoot(command: Command, needs: readonly string[]): Command {
  const user = standIn();
  if (!user) return command;
  const readsAll = 'for path; do test -r "$path" || exit 1; done';
  const trial = spawnSync('/bin/sh', ['-c', readsAll, 'sh', command.file, ...needs], user);
  if (trial.status === 0) return { ...command, ...user };

  const setpriv = findProgram('setpriv');
  if (!setpriv) {
    throw new DevstackError(
      'program_missing',
      'PostgreSQL refuses root, and no other user can enter this folder. Run as an ordinary user, or install setpriv (util-linux).',
    );
  }
  return {
    file: setpriv,
    args: [
      `--reuid=${user.uid}`,
      `--regid=${user.gid}`,
      '--clear-groups',
      // Without this, access(2) ignores the capability, and PostgreSQL cannot find its own files.
      '--securebits=+no_setuid_fixup',
      '--inh-caps=-all,+dac_override',
      '--ambient-caps=-all,+dac_override',
      '--',
      command.file,
      ...command.args,
    ],
  };
}
