import { decodeLink, encodeLink, isLink } from '../link/format';
import { notify } from './notices';
import { replaceWork, useWork } from './work';

/** Chromium opens no longer address than this. */
export const LONGEST_URL = 2_097_152;

export function linkToWork(work = useWork.getState().work): string {
  const fragment = encodeLink({ ...work, flags: work.flags || undefined });
  return `${location.origin}${location.pathname}${fragment}`;
}

/** Opens the link in the address bar, and tells whether there was a good one. */
export function openLinkInAddressBar(): boolean {
  if (!isLink(location.hash)) return false;
  const decoded = decodeLink(location.hash);
  if ('error' in decoded) {
    notify({ tone: 'error', message: `${decoded.error} Your own text is unchanged.` });
    return false;
  }
  // From here on it is the user's work: a reload must not put the link's text over their edits.
  history.replaceState(null, '', location.pathname + location.search);
  const hadWork = useWork.getState().work.source !== '';
  replaceWork(decoded.work, hadWork ? 'Opened a link. Your earlier text is in Recent.' : undefined);
  return true;
}
