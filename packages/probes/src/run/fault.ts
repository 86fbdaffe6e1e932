/** Why a probe ends without being up. `down` blames the target; `unknown` blames us. */
export class Fault extends Error {
  readonly state: 'down' | 'unknown';
  readonly code: string;

  constructor(state: 'down' | 'unknown', code: string, message: string) {
    super(message);
    this.state = state;
    this.code = code;
  }
}

export function down(code: string, message: string): Fault {
  return new Fault('down', code, message);
}

export function unknown(code: string, message: string): Fault {
  return new Fault('unknown', code, message);
}
