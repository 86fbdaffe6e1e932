// The last step of `npm run setup`. It prints nothing when both servers are there.
import {
  findNats,
  findPostgres,
  findProgram,
  POSTGRES_MAJORS,
  unpackDebianPackages,
  type PackageChoice,
} from '@probectl/devstack/programs';
import { installAdvice, type Server } from './install-advice.ts';

interface Need {
  readonly server: Server;
  readonly folder: string;
  readonly packages: PackageChoice;
  readonly find: () => unknown;
}

const NEEDS: readonly Need[] = [
  { server: 'PostgreSQL', folder: 'postgres', packages: newestPostgres, find: findPostgres },
  { server: 'nats-server', folder: 'nats', packages: ['nats-server'], find: findNats },
];

function newestPostgres(offered: Set<string>): string[] {
  const major = POSTGRES_MAJORS.find((one) => offered.has(`postgresql-${one}`));
  if (!major) throw new Error("this system's package sources have no PostgreSQL 15 to 18");
  return [`postgresql-${major}`, `postgresql-client-${major}`];
}

async function unpack(
  { server, folder, packages, find }: Need,
  signal: AbortSignal,
): Promise<void> {
  const say = (text: string): void => console.error(`${server}: ${text}`);
  try {
    const { homeDir } = await unpackDebianPackages(folder, packages, { onProgress: say, signal });
    say(find() ? 'ready' : `the copy in ${homeDir} is too old or does not run; delete that folder`);
  } catch (error) {
    if (!signal.aborted) say((error as Error).message);
  }
}

const interrupt = new AbortController();
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => interrupt.abort());

const manager = (['apt-get', 'dnf', 'brew'] as const).find((name) => findProgram(name));
let missing = NEEDS.filter(({ find }) => !find());
if (manager === 'apt-get') {
  await Promise.all(missing.map((need) => unpack(need, interrupt.signal)));
  missing = missing.filter(({ find }) => !find());
}

if (interrupt.signal.aborted) {
  process.exitCode = 130;
} else if (missing.length > 0) {
  const servers = missing.map(({ server }) => server);
  console.error(`\n${installAdvice(servers, { manager, isRoot: process.getuid?.() === 0 })}`);
  process.exitCode = 1;
}
