import { IS_EMBEDDED } from './embedding';
import { openLinkInAddressBar } from './links';
import { startRunning } from './results';
import { startDroppingRunFlags } from './run-line';
import { openSample, SAMPLES } from './samples';
import { lastWork, reportStorageFailure, startSaving } from './saved-work';
import { startViewing } from './view';
import { useWork } from './work';

/** Opens a link, or else the saved work, or else the first sample; then keeps all in step. */
export async function start(): Promise<void> {
  const saved = IS_EMBEDDED ? undefined : await lastWork().catch(reportStorageFailure);
  if (saved) useWork.setState({ work: saved.work, followsRunLine: saved.followsRunLine });
  if (!IS_EMBEDDED) startSaving();
  if (!(await openLinkInAddressBar()) && !saved) await openSample(SAMPLES[0], false);
  addEventListener('hashchange', () => void openLinkInAddressBar());
  startViewing();
  startDroppingRunFlags();
  startRunning();
}
