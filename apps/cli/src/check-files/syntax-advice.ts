import type { YAMLError } from 'yaml';

const CURLY_QUOTES =
  'has curly quotes, as a word processor types them; use straight ones (" or \')';
const ODD_SPACE = 'has a no-break or invisible space, as pasted from a web page; retype it';

/** Why an unquoted value is probably not what its author sees. YAML would take it as it stands. */
export function pastedTextAdvice(unquoted: string): string | undefined {
  if (/^[“”„‘’‚]/.test(unquoted)) return CURLY_QUOTES;
  if (/(?:^-?|:)[\u00a0\u200b\u3000\ufeff]|[\u00a0\u200b\u3000\ufeff]$/.test(unquoted)) {
    return ODD_SPACE;
  }
  return undefined;
}

/** A parser's error as a cause and a fix. `line` is the text of the line it is on. */
export function syntaxAdvice({ code, message }: YAMLError, line: string): string {
  if (code === 'TAB_AS_INDENT' || (/^ *\t/.test(line) && /indent|column/.test(message))) {
    return 'is indented with a tab, which YAML forbids; use spaces';
  }
  if (/[“”„‘’‚]/.test(line)) return CURLY_QUOTES;
  if (/[\u00a0\u200b\u3000\ufeff]/.test(line)) return ODD_SPACE;
  if (/^(?:<{7}|={7}|>{7})/.test(line)) return 'has a merge conflict marker; finish the merge';
  if (line.startsWith('```')) return 'has a Markdown code fence; remove the ``` lines';
  if (/^\s*\/[/*]/.test(line)) return 'has a // or /* comment; remove it, or use # in YAML';
  if (code === 'TAG_RESOLVE_FAILED') {
    return 'has a YAML tag; remove it, or put the value in quotes if the ! is part of it';
  }
  // The parser quotes what it stumbled on, which may be a credential.
  const cause = message.replace(/: ".*$/s, '');
  return `is not valid YAML or JSON (${cause}); ${fixFor(code, message, line)}`;
}

function fixFor(code: YAMLError['code'], message: string, line: string): string {
  if (code === 'BAD_DQ_ESCAPE') return 'write a backslash as \\\\, or use single quotes';
  if (/closing .?quote/.test(message)) return 'close the quotes, on this line or one above';
  if (/[[{][^"']*\$\{/.test(line)) return 'inside {…} or […], put quotes around ${secret:NAME}';
  if (/flow/i.test(message)) return 'check the commas and brackets here and just above';
  if (code === 'BAD_SCALAR_START') return 'put the value in quotes';
  return 'check the indentation and the space after each ":", and quote values that contain ": "';
}
