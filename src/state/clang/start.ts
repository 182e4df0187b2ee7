/** Nobody pays for clang who does not use it: even the code that drives it is loaded on demand. */
import { useWork } from '../work';

export const loadCompiling = (): Promise<typeof import('./compiling')> => import('./compiling');

export function startClangWhenNeeded(): void {
  const check = (): void => {
    const { language, engine } = useWork.getState().work;
    if (!language && engine !== 'clang') return;
    stop();
    void loadCompiling().then(({ followWork }) => followWork());
  };
  const stop = useWork.subscribe(check);
  check();
}
