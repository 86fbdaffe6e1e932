const URL_CREDENTIALS = /(:\/\/)[^\s/"\\]{1,1024}@/g;
const LABELLED_SECRET = /(\bBearer |\bpassword=)[^\s"\\&]{8,}/gi;

/** The last line of defence: takes credentials out of text that is about to leave the process. */
export function scrub(text: string): string {
  return text.replace(URL_CREDENTIALS, '$1(hidden)@').replace(LABELLED_SECRET, '$1(hidden)');
}
