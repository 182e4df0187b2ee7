import { decodeLink, encodeLink, isLink, type DecodedLink } from '../link/format';
import { IS_EMBEDDED } from './embedding';
import { notify } from './notices';
import { hasLesson, lessonPlaceOf, replaceWork, useWork } from './work';

/** Chromium opens no longer address than this. */
export const MAX_URL_LENGTH = 2_097_152;

/** GitHub takes no longer comment or issue than this. */
export const MAX_COMMENT_LENGTH = 65_536;

const site = (): string => location.origin + location.pathname;

export function linkToWork(work = useWork.getState().work, query = ''): string {
  return site() + query + encodeLink({ ...work, flags: work.flags || undefined });
}

/** Opens the lesson at the reader's step, as it was written and without the reader's edits. */
export function linkToLesson(): string {
  const place = lessonPlaceOf(useWork.getState().work);
  const { lesson = '', lessonText, lessonStep = 1 } = place;
  if (lessonText !== undefined) return linkToWork({ source: '', ...place });
  return `${site()}#${new URLSearchParams({ lesson, step: String(lessonStep) })}`;
}

/** An `<iframe>` that shows the work. The browser writes it, and so escapes what needs escaping. */
export function embedSnippet(isReadOnly: boolean): string {
  const frame = document.createElement('iframe');
  const attributes = {
    src: linkToWork(undefined, isReadOnly ? '?embed=readonly' : '?embed'),
    title: 'irlab: LLVM IR, and what passes do to it',
    width: '100%',
    height: '520',
    style: 'border: 1px solid #8886; border-radius: 8px; box-sizing: border-box',
    allow: 'clipboard-write',
    loading: 'lazy',
  };
  for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, value);
  return frame.outerHTML;
}

/** Besides the usual links there is `#lesson=ssa&step=3`, which is short enough for a slide. */
function decodeFragment(fragment: string): DecodedLink | undefined {
  if (isLink(fragment)) return decodeLink(fragment);
  const fields = new URLSearchParams(fragment.slice(1));
  const lesson = fields.get('lesson');
  const step = Number.parseInt(fields.get('step') ?? '');
  const lessonStep = step >= 1 ? step : undefined;
  return lesson === null ? undefined : { work: { source: '', lesson, lessonStep } };
}

/** Opens the link in the address bar, and tells whether there was a good one. */
export async function openLinkInAddressBar(): Promise<boolean> {
  const decoded = decodeFragment(location.hash);
  if (!decoded) return false;
  if ('error' in decoded) {
    notify({ tone: 'error', message: `${decoded.error} Your own text is unchanged.` });
    return false;
  }
  // From here on it is the user's work: a reload must not put the link's text over their edits.
  // A frame saves nothing, so there the link is all that a reload has.
  if (!IS_EMBEDDED) history.replaceState(null, '', location.pathname + location.search);
  if (hasLesson(decoded.work) && decoded.work.source === '') {
    const { openLesson } = await import('./lesson');
    // A teacher's lesson is handed out as a link to its first step, and opened again and again.
    const { lessonText, lessonStep } = decoded.work;
    const resumes = lessonText !== undefined && lessonStep === 1;
    return openLesson({ ...decoded.work, lessonStep: resumes ? undefined : lessonStep });
  }
  const hadWork = useWork.getState().work.source !== '' && !IS_EMBEDDED;
  replaceWork(decoded.work, hadWork ? 'Opened a link.' : undefined, { origin: { kind: 'link' } });
  return true;
}
