/** What can be told of work's SQL before it is sent. It guards against mistakes, not malice. */

const MAY_END = /\b(?:commit|rollback|abort|end|prepare)\b/i;
/** Comments, strings and quoted names, in which a keyword means nothing. */
const INERT =
  /--.*|\/\*[^]*?\*\/|\be'(?:[^'\\]|\\[^]|'')*'|'[^']*'|"[^"]*"|(?<![\w$])(\$(?!\d)\w*\$)[^]*?\1/gi;
/** A function body in standard SQL, whose END follows a semicolon. */
const ATOMIC_BODY = /\bbegin\s+atomic\b[^]*?;\s*end\b/gi;
const ENDS =
  /(?:^|;)\s*(?:commit|abort|end|prepare\s+transaction|rollback(?!(?:\s+work|\s+transaction)?\s+to\b))\b/i;
const FENCE_SETTINGS =
  /synchronous_commit|client_min_messages|(?:statement|transaction_session)_timeout|\b(?:reset|deallocate)\b/i;

/** Whether any statement in `text` ends the transaction, even to begin another. */
export function endsTransaction(text: string): boolean {
  return MAY_END.test(text) && ENDS.test(text.replace(INERT, ' ').replace(ATOMIC_BODY, ' '));
}

/** Whether `text` might undo what `cluster_settings` or `cluster_prepare_session` did. */
export function mayChangeFenceSettings(text: string): boolean {
  return FENCE_SETTINGS.test(text);
}
