export type Server = 'PostgreSQL' | 'nats-server';
export type PackageManager = 'apt-get' | 'dnf' | 'brew';

const PACKAGES: Record<PackageManager, Record<Server, string>> = {
  'apt-get': { PostgreSQL: 'postgresql', 'nats-server': 'nats-server' },
  dnf: { PostgreSQL: 'postgresql-server postgresql-contrib', 'nats-server': 'nats-server' },
  brew: { PostgreSQL: 'postgresql@17', 'nats-server': 'nats-server' },
};

const ELSEWHERE: Record<Server, string> = {
  PostgreSQL: 'PostgreSQL 15 to 18: https://www.postgresql.org/download/',
  'nats-server': 'nats-server 2.9 or later: https://nats.io/download/',
};

/** The one message for servers that set-up could not provide. */
export function installAdvice(
  missing: readonly Server[],
  system: { readonly manager: PackageManager | undefined; readonly isRoot: boolean },
): string {
  const sudo = system.isRoot ? '' : 'sudo ';
  const command = (manager: PackageManager): string => {
    const packages = missing.map((server) => PACKAGES[manager][server]).join(' ');
    if (manager === 'brew') return `brew install ${packages}`;
    const update = manager === 'apt-get' ? `${sudo}apt-get update && ` : '';
    return `${update}${sudo}${manager} install -y ${packages}`;
  };
  const managers = system.manager ? [system.manager] : (['apt-get', 'dnf', 'brew'] as const);
  return [
    `probectl needs ${missing.join(' and ')}. Run ${system.manager ? 'this' : 'one of these'}, and try again:`,
    '',
    ...managers.map((manager) => `  ${command(manager)}`),
    '',
    'If your system has no such package, or too old a one, get it from its makers and put it on PATH:',
    ...missing.map((server) => `  ${ELSEWHERE[server]}`),
  ].join('\n');
}
