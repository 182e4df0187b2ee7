import { startBuilds } from './builds/start';
import { IS_EMBEDDED } from './embedding';
import { openLinkInAddressBar } from './links';
import { dismissErrors } from './notices';
import { startRunning } from './results';
import { startDroppingRunFlags } from './run-line';
import { openSample, SAMPLES } from './samples';
import { lastWork, openSavedWork, startSaving } from './saved/saving';
import { reportStorageFailure } from './saved/storage';
import { startViewing } from './view';
import { useWork } from './work';
import { startClangWhenNeeded } from './clang/start';

/** Opens a link, or else the saved work, or else the first sample; then keeps all in step. */
export async function start(): Promise<void> {
  startBuilds();
  const saved = IS_EMBEDDED ? undefined : await lastWork().catch(reportStorageFailure);
  if (!IS_EMBEDDED) startSaving();
  if (saved) openSavedWork(saved);
  if (!(await openLinkInAddressBar()) && !saved) await openSample(SAMPLES[0], false);
  addEventListener('hashchange', () => void openLinkInAddressBar());
  // A user who has gone on to other work, or to changing this, is past the error.
  useWork.subscribe(({ work, edition }, previous) => {
    if (edition !== previous.edition || work.source !== previous.work.source) dismissErrors();
  });
  startViewing();
  startDroppingRunFlags();
  startClangWhenNeeded();
  startRunning();
}
