import type { OperationStep } from './operation.ts';

/** Runs one step of an operation and tells `end` how it went. Its error comes back naming the step. */
export async function attemptStep<T>(
  { name, node }: Pick<OperationStep, 'name' | 'node'>,
  task: () => Promise<T>,
  end: (error?: string) => void,
): Promise<T> {
  try {
    const value = await task();
    end();
    return value;
  } catch (cause) {
    const { message } = cause as Error;
    end(message);
    throw new Error(`${name}${node ? ` on ${node}` : ''} failed: ${message}`, { cause });
  }
}
