import type { ReactNode } from 'react';
import { BUILDS, firstEngineOf, type Engine } from '../../link/engines';
import { switchFirstEngine, switchSecondEngine } from '../../state/builds/choosing';
import { servedAs, useBuilds } from '../../state/builds/served';
import { levelOf } from '../../state/clang/made';
import { useWork } from '../../state/work';

/** Chooses who runs the pipeline, or with `isSecond` the one that it is compared with. */
export default function EngineSwitch({ isSecond }: { readonly isSecond?: boolean }): ReactNode {
  const builds = useBuilds();
  const first = useWork(({ work }) => firstEngineOf(work));
  const chosen = useWork(({ work }) => (isSecond ? work.engine : first));
  const isLevel = useWork(({ work }) => levelOf(isSecond ? work.compare : work.pipeline));
  // The dumps of a build can be compared only with other dumps of a build.
  const offersOthers = !isSecond || first === undefined;
  const offers: (readonly [Engine | undefined, string | false | undefined])[] = [
    [undefined, offersOthers && 'irlab’s passes'],
    [
      'clang',
      offersOthers &&
        (isLevel || chosen === 'clang') &&
        (builds.served.length > 0 ? 'Clang in this tab' : 'LLVM’s own'),
    ],
    ...BUILDS.map(
      (name) =>
        [name, servedAs(name, builds)?.label ?? (chosen === name && 'Another build')] as const,
    ),
  ];
  const choose = (value: string): void => {
    const engine = offers.find(([name]) => name === value)?.[0];
    (isSecond ? switchSecondEngine : switchFirstEngine)(engine);
  };
  return (
    <select
      className="field engine-switch"
      aria-label={isSecond ? 'Second engine' : 'Engine'}
      value={chosen ?? 'irlab'}
      onChange={({ target }) => choose(target.value)}
    >
      {offers.map(
        ([name = 'irlab', label]) =>
          label && (
            <option key={name} value={name}>
              {label}
            </option>
          ),
      )}
    </select>
  );
}
