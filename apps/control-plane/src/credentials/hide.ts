import { fillSecrets, type Check } from '@probectl/contracts';

export const HIDDEN = '(hidden)';

const CREDENTIAL_NAME = /auth|cookie|credential|jwt|key|pass|pwd|secret|session|sig|token/i;
/** As the URL standard reads it: any slashes, then all up to the authority's last "@". */
const USER_INFO = /^([a-z]+:[/\\\t\n\r]+)(?![\t\n\r])([^/\\?#]*)(?=@)/i;
/** Stands for a secret reference. Stored text never holds a NUL. */
const REFERENCE = '\0';
/** `${secret:A}`, `Bearer ${secret:A}`, or `a=${secret:A}; b=${secret:B}`. */
const ONLY_REFERENCES = new RegExp(`^(?:[A-Za-z]+ )?(?:(?:[\\w.-]+=)?${REFERENCE}[;,]? ?)+$`);
const REFERENCED_PASSWORD = new RegExp(`^(?:[^:]*:)?${REFERENCE}$`);

function marked(template: string): string {
  return fillSecrets(template, () => REFERENCE);
}

function hideLiteral(value: string): string {
  return ONLY_REFERENCES.test(marked(value)) ? value : HIDDEN;
}

/** A target with no user, password, query or fragment: for the audit log and for differences. */
export function bareTarget(target: string): string {
  if (!/^http/i.test(target)) return target;
  return target.replace(USER_INFO, `$1${HIDDEN}`).replace(/([?#]).*/s, `$1${HIDDEN}`);
}

function targetForViewer(target: string): string {
  return target
    .replace(USER_INFO, (whole, scheme: string, userInfo: string) =>
      REFERENCED_PASSWORD.test(marked(userInfo)) ? whole : scheme + HIDDEN,
    )
    .replace(/[?#].*/s, (query) => query.replace(/[^&]+/g, parameterForViewer));
}

function parameterForViewer(parameter: string): string {
  const name = parameter.slice(0, parameter.indexOf('=') + 1);
  return CREDENTIAL_NAME.test(name) ? name + hideLiteral(parameter.slice(name.length)) : parameter;
}

function headersForViewer(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [
      name,
      CREDENTIAL_NAME.test(name) ? hideLiteral(value) : value,
    ]),
  );
}

/** A check without the credentials written into it. A `${secret:NAME}` is no secret, and stays. */
export function checkForViewer(spec: Check): Check {
  const check = structuredClone(spec);
  check.target = targetForViewer(check.target);
  if (check.http?.headers) check.http.headers = headersForViewer(check.http.headers);
  if (check.expect?.headers) check.expect.headers = headersForViewer(check.expect.headers);
  // A body has no one format to pick apart, so one that so much as names a credential goes whole.
  if (check.http?.body && CREDENTIAL_NAME.test(marked(check.http.body))) check.http.body = HIDDEN;
  return check;
}
