import { checkFieldsSchema, checkSchema, type Check } from '@probectl/contracts';
import { checked } from '../command/checked.ts';

/** A check of one URL from the command line. `label` names it in an error, which never quotes it. */
export function checkOfUrl(url: string, label: string): Check {
  const target = checked(label, checkFieldsSchema.shape.target, url);
  return { ...checkSchema.parse({ name: 'url', target }), name: nameOfUrl(target) };
}

/** The URL without the parts that may hold a credential. A DNS query only names a record type. */
function nameOfUrl(target: string): string {
  if (!/^http/i.test(target)) return target;
  return target.replace(/[?#].*/s, '').replace(/^(\w+:\/\/)[/\\\s]*[^/\\]*@/, '$1');
}
