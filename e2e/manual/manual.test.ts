// The manual against the repository: its links, its commands and its settings.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createProgram } from '../../apps/cli/src/program.ts';
import { captured, FILES, PAGES, partsOf, read, ROOT } from './repository.fixture.ts';

describe('links', () => {
  /** As GitHub makes them from headings. */
  const anchorsOf = (page: string) =>
    captured(partsOf(page).prose, /^#+ (.+)$/gm).map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );

  function resolves(target: string): boolean {
    const [path, anchor] = target.split('#');
    const page = path.endsWith('.md') ? path : join(path, 'README.md');
    return existsSync(join(ROOT, path)) && (!anchor || anchorsOf(page).includes(anchor));
  }

  test('every relative link and anchor resolves', () => {
    const links = PAGES.flatMap((page) =>
      captured(partsOf(page).prose, /\]\((?!https?:)([^)]+)\)/g).map((link) => ({
        page,
        target: link.startsWith('#') ? page + link : join(dirname(page), link),
      })),
    );
    expect(links.length).toBeGreaterThan(50);
    expect(links.filter(({ target }) => !resolves(target))).toEqual([]);
  });

  test('so does every page that code, messages or configuration name', () => {
    const named = FILES.filter((file) => !file.endsWith('.png')).flatMap((file) =>
      captured(read(file), /\bdocs\/[a-z.-]+\.(?:md|json|svg|png)\b(?:#[\w-]+)?/g).map(
        (target) => ({ file, target }),
      ),
    );
    expect(named.length).toBeGreaterThan(20);
    expect(named.filter(({ target }) => !resolves(target))).toEqual([]);
  });
});

test("every row of a table has its heading's number of cells", () => {
  const cellsOf = (row: string) => row.split(/(?<!\\)\|/).length;
  const tables = PAGES.flatMap((page) => captured(partsOf(page).prose, /(?:^\|.*\n)+/gm));
  const uneven = tables.flatMap((table) => {
    const [heading, ...rows] = table.trimEnd().split('\n');
    return rows.filter((row) => cellsOf(row) !== cellsOf(heading));
  });
  expect(tables.length).toBeGreaterThan(20);
  expect(uneven).toEqual([]);
});

describe('commands', () => {
  const program = createProgram();

  /** The first word that the command line does not know. Values and arguments are not judged. */
  function unknownIn(line: string): string | undefined {
    const words = line
      .replace(/'.*?'|".*?"/g, 'TEXT')
      .split(/ [#>|&]/)[0]
      .trim()
      .split(/ +/);
    let command = program;
    for (const word of words) {
      if (word === '--help' || word === '--json' || word === '-') continue;
      // A placeholder, such as COMMAND.
      if (command === program && /^[A-Z…]+$/.test(word)) return undefined;
      const named = (name: string) => command.commands.find((one) => one.name() === name);
      if (word.startsWith('-')) {
        // A group runs its `list` when it is given no command.
        const { options } = named('list') ?? command;
        if (!options.some(({ long, short }) => word === long || word === short)) return word;
        command = named('list') ?? command;
      } else if (command.commands.length > 0) {
        const next = named(word);
        if (!next) return word;
        command = next;
      }
    }
    return undefined;
  }

  test.each([
    ['cluster swithcover --yes', 'swithcover'],
    ['cluster switchover --to eu-west --force', '--force'],
    ['audit --action check --json > --file', undefined],
  ])('in `%s`, the unknown word is %s', (line, word) => {
    expect(unknownIn(line)).toBe(word);
  });

  test('every command line names real commands and flags', () => {
    const lines = PAGES.flatMap((page) => {
      const { prose, blocks } = partsOf(page);
      const code = [...blocks, ...captured(prose, /`([^`\n]+)`/g)]
        .join('\n')
        .replaceAll('\\\n', '')
        .replaceAll('npm start -- ', 'probectl dev up ');
      // At the start of a line, or after variables, a folder or kubectl's `--`.
      return captured(code, /(?:^ *(?:\w+=\S+ )*|\.bin\/| -- )probectl (.+)/gm).map((line) => ({
        page,
        line,
        unknown: unknownIn(line),
      }));
    });
    expect(lines.length).toBeGreaterThan(50);
    expect(lines.filter(({ unknown }) => unknown)).toEqual([]);
  });
});

describe('settings', () => {
  const NAME = /\bPROBECTL(?:_(?:[A-Z0-9]+|<NAME>))+(?![\w<])/g;
  const documented = new Set(captured(read('docs/configuration.md'), NAME));
  const source = FILES.filter(
    (file) =>
      /^(apps|packages|scripts)\/.*\.(ts|sh)$|^infra\/nats\//.test(file) &&
      !/\.(test|fixture)\.ts$/.test(file),
  )
    .map(read)
    .join('\n')
    .replace(/^ *(\/\/|\/?\*|#).*$/gm, '');
  const inCode = new Set(captured(source, NAME));

  test('every setting that the code reads is in docs/configuration.md', () => {
    const streams = ['PROBECTL_RESULTS', 'PROBECTL_LIFE'];
    const prefixes = ['PROBECTL_DATABASE', 'PROBECTL_SECRET', 'PROBECTL_SHARD'];
    const known = new Set([...documented, ...streams, ...prefixes]);
    expect(inCode.size).toBeGreaterThan(50);
    expect(
      [...inCode.difference(known)].filter((name) => !name.startsWith('PROBECTL_SECRET_')),
    ).toEqual([]);
  });

  // A shard's settings are put together from a prefix and an ending.
  const endings = captured(source, /(?:\$\{(?:own|prefix)\}_|shardVariable\(\w+, ')([A-Z_]+)/g);

  test("so is the ending of each of a shard's own", () => {
    const ends = (ending: string) => [...documented].some((name) => name.includes(`_${ending}`));
    expect(endings).toContain('LOGICAL_NODES');
    expect(endings.filter((ending) => !ends(ending))).toEqual([]);
  });

  test('every setting that a page names is one that the code reads', () => {
    const isRead = (name: string) =>
      inCode.has(name) ||
      endings.includes(name.replace(/^PROBECTL_(SHARD_<NAME>_)?(DATABASE_)?/, ''));
    const named = PAGES.filter((page) => page !== 'CHANGELOG.md').flatMap((page) =>
      captured(read(page), NAME),
    );
    expect(named.filter((name) => !isRead(name))).toEqual([]);
  });
});
