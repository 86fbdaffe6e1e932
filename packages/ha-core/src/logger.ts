type LogMethod = (fields: object, message: string) => void;

/** Any pino logger fits. */
export interface Logger {
  info: LogMethod;
  warn: LogMethod;
  error: LogMethod;
}

/** For callers that give none: warnings and errors go to standard error. */
export const consoleLogger: Logger = {
  info: () => {},
  warn: (fields, message) => console.warn(message, fields),
  error: (fields, message) => console.error(message, fields),
};

/** An error as one line for a log. A failed dial to several addresses has a code but no message. */
export function describeError(error: unknown): string {
  const { message, code } = Object(error) as { message?: string; code?: string };
  return message || code || String(error);
}
