import { styleText } from 'node:util';

export type Style = 'red' | 'green' | 'yellow' | 'dim' | 'bold';

/** Text that has been made safe for a terminal, and may hold our own colours. */
export class Rendered {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

/** A plain string is never trusted: whatever prints it escapes it first. */
export type Span = string | Rendered;
export type Line = Span | readonly Span[];

/** Controls but tab and line feed, marks that reorder text, and those that a decoder acts on. */
export const UNSAFE_CHARACTERS =
  /(?![\t\n])[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff\ufffd-\uffff]/gu;

/** Spells out what a terminal would obey, in the notation that JSON and YAML share. */
export function escapeControls(text: string): string {
  return text.replace(
    UNSAFE_CHARACTERS,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Someone else's text, kept to one line so that it cannot pass for output of ours. */
export function oneLine(text: string): string {
  return escapeControls(text).replaceAll('\n', '\\n').replaceAll('\t', '\\t');
}

/** Colours `text` if standard output is a terminal that wants colour. */
export function paint(style: Style, text: string): Rendered {
  return new Rendered(styleText(style, oneLine(text), { stream: process.stdout }));
}

export function renderLine(line: Line): string {
  return [line]
    .flat()
    .map((span) => (span instanceof Rendered ? span.text : escapeControls(span)))
    .join('');
}

/** `1 check`, `2,000 checks` */
export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en-US')} ${noun}${amount === 1 ? '' : 's'}`;
}

/** `word` as it must be typed into a shell, for commands that we suggest. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
