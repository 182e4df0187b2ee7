/** How names are written. */
import { escapeByte, quoteBytes } from '../support/bytes';

const BARE_NAME = /^[-a-zA-Z._][-\w.]*$/;

/** The name without its sigil, in quotes if it needs them. */
export function nameText(name: string): string {
  return BARE_NAME.test(name) ? name : quoteBytes(name);
}

/** The name of named metadata or of an attachment kind, which is escaped but never quoted. */
export function metadataNameText(name: string): string {
  return `!${name.replace(/^\d|[^-\w$.]/g, escapeByte)}`;
}
