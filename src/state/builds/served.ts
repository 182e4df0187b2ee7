/** The builds of LLVM that `irlab serve -opt=PROGRAM` offers, and whether the text may go to them. */
import { create } from 'zustand';
import { asBuild, BUILDS, firstEngineOf, type BuildName } from '../../link/engines';
import { ENDPOINT, type Access, type ServedBuild } from '../../workers/build/protocol';
import { tabStorage } from '../saved/storage';
import { useWork } from '../work';

const TOKEN_KEY = 'irlab-token';

interface Builds {
  readonly served: readonly ServedBuild[];
  /**
   * The edition of the work that the user has sent to a build. A link, a lesson or anything else
   * that replaces the work makes a new edition, which waits for a click.
   */
  readonly agreedEdition?: number;
  /** Goes up when the user asks for another run, as after rebuilding. */
  readonly round: number;
  readonly status: 'idle' | 'running' | 'stopped';
}

export const useBuilds = create<Builds>(() => ({ served: [], round: 0, status: 'idle' }));

/** Where storage is switched off, it lasts until the page is loaded again. */
let token: string | undefined;

/** Takes the token out of the address, so that it is never copied with it. */
export async function findBuilds(): Promise<void> {
  const given = /^#token=(\w+)$/.exec(location.hash)?.[1];
  if (given) {
    history.replaceState(null, '', location.pathname + location.search);
    tabStorage.setItem(TOKEN_KEY, given);
  }
  token = given ?? token ?? tabStorage.getItem(TOKEN_KEY) ?? undefined;
  if (token === undefined) return;
  const response = await fetch(`${ENDPOINT}/builds`, {
    headers: { Authorization: `Bearer ${token}` },
  }).catch(() => undefined);
  // A program that is being rebuilt does not answer for a while, and stays on the list.
  if (response?.ok) useBuilds.setState({ served: (await response.json()) as ServedBuild[] });
}

export function servedAs(
  name: BuildName,
  { served } = useBuilds.getState(),
): ServedBuild | undefined {
  return served.at(BUILDS.indexOf(name));
}

function hasAgreed(): boolean {
  return useBuilds.getState().agreedEdition === useWork.getState().edition;
}

export function useHasAgreed(): boolean {
  const edition = useWork((state) => state.edition);
  return useBuilds(({ agreedEdition }) => agreedEdition === edition);
}

/** Only for a click of the user's that sends this work to a build. */
export function agree(): void {
  useBuilds.setState({ agreedEdition: useWork.getState().edition });
}

/** For opening what a build has made of work that the user had sent to it. */
export function keepingAgreement(open: () => void): void {
  const hadAgreed = hasAgreed();
  open();
  if (hadAgreed) agree();
}

export function runAgain(): void {
  const agreedEdition = useWork.getState().edition;
  useBuilds.setState(({ round }) => ({ round: round + 1, agreedEdition }));
  void findBuilds();
}

/** The build that the tabs use, if the work names one. */
export function chosenBuild(): BuildName | undefined {
  return asBuild(firstEngineOf(useWork.getState().work));
}

/** The only way to a build. Nothing, if this server lacks it or the user has not agreed. */
export function accessTo(name: BuildName): Access | undefined {
  const build = servedAs(name);
  if (!build || token === undefined || !hasAgreed()) return undefined;
  return { ...build, token, site: location.origin + location.pathname };
}

export function chosenAccess(): Access | undefined {
  const name = chosenBuild();
  return name && accessTo(name);
}

/** Whether the work names a build that it may not use. irlab's own passes must not stand in for that. */
export function lacksAccess(): boolean {
  return chosenBuild() !== undefined && !chosenAccess();
}

/** Why there is no access. It ends a sentence. */
export const NO_ACCESS =
  'this text has not been sent to your LLVM: see the note below the pipeline';
