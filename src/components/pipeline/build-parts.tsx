/** What the bars gain from `irlab serve -opt=PROGRAM`. Without that, none of it is loaded. */
import { lazy, type ReactNode } from 'react';
import { usesBuild } from '../../link/engines';
import { useBuilds } from '../../state/builds/served';
import { useWork } from '../../state/work';
import { LazyPart } from '../controls/LazyPart';

const EngineSwitch = lazy(() => import('./EngineSwitch'));
const BuildNote = lazy(() => import('./BuildNote'));

export function BuildSwitch({ isSecond }: { readonly isSecond?: boolean }): ReactNode {
  const hasBuilds = useBuilds(({ served }) => served.length > 0);
  if (!hasBuilds) return null;
  return (
    <LazyPart name="The switch of engines">
      <EngineSwitch isSecond={isSecond} />
    </LazyPart>
  );
}

export function BuildNotes(): ReactNode {
  const isUsed = useWork(({ work }) => usesBuild(work));
  if (!isUsed) return null;
  return (
    <LazyPart name="The note on your LLVM">
      <BuildNote />
    </LazyPart>
  );
}
