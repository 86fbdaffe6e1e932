import { validate, type InputProblem } from '@probectl/contracts';
import type { z } from 'zod';
import { FILE_LIMITS, mebibytes } from './limits.ts';
import type { Problems } from './problems.ts';
import { extentOf, placeAt, plainOf, treeAt, type Tree } from './tree.ts';

/** What `schema` makes of a tree, or undefined once its problems are recorded where they stand. */
export function judge<T extends z.ZodType>(
  schema: T,
  tree: Tree,
  problems: Problems,
): z.output<T> | undefined {
  if (extentOf(tree).bytes > FILE_LIMITS.itemBytes) {
    problems.add(tree.place, `is larger than ${mebibytes(FILE_LIMITS.itemBytes)}; shorten it`);
    return undefined;
  }
  let result = validate(schema, plainOf(tree));
  if (!result.ok) {
    // YAML guesses a type from spelling. Where text was wanted, the spelling is what was meant.
    const asText = new Set(result.problems.flatMap((problem) => misreadLeaf(tree, problem) ?? []));
    if (asText.size > 0) result = validate(schema, plainOf(tree, asText));
  }
  if (result.ok) return result.value;
  for (const { path, kind, message } of result.problems) {
    problems.add(placeAt(tree, path, kind === 'unknown_key' ? 'key' : 'value'), message);
  }
  return undefined;
}

function misreadLeaf(tree: Tree, { kind, path }: InputProblem): Tree | undefined {
  const found = kind === 'not_text' ? treeAt(tree, path) : undefined;
  return found?.kind === 'leaf' && found.value !== null ? found : undefined;
}
