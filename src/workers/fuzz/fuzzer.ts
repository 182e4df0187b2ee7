/** The Fuzz tab's engine. */
import { split } from 'shlex';
import { present } from '../../core/support/invariant';
import type { Hunter } from '../../fuzz/protocol';
import { openHunter, openOutsideHunter } from '../../tools/fuzz/open';
import { Build } from '../../tools/llvm/build';
import { ToolError } from '../../tools/tool';
import type { Access } from '../build/protocol';
import { pipelineOfCommand } from '../shared/command';
import { buildFlags, buildPipeline, servedHost } from '../shared/served';
import type { FuzzApi, HuntRequest } from './protocol';
import { userPass } from '../shared/user-pass';

let opened: Hunter | undefined;
const hunter = (): Hunter => present(opened, 'the hunter');

function openOwn(request: HuntRequest): Promise<Hunter> {
  // A mistake in the command gets the words that it has in the other tabs.
  pipelineOfCommand(request);
  return openHunter({ ...request, flags: split(request.flags) }, userPass().passes);
}

async function openInBuild(request: HuntRequest, access: Access): Promise<Hunter> {
  const flags = buildFlags(request.flags, '');
  const build = await Build.open('opt', access.programs, servedHost(access), flags);
  return openOutsideHunter({ ...request, pipeline: buildPipeline(request.pipeline), flags }, build);
}

export const fuzzer: FuzzApi = {
  async open(request, access) {
    try {
      opened = await (access ? openInBuild(request, access) : openOwn(request));
      return undefined;
    } catch (error) {
      if (error instanceof ToolError) return error.message;
      throw error;
    }
  },
  moduleOf: (seed) => hunter().moduleOf(seed),
  examine: (snapshot, scrutiny) => hunter().examine(snapshot, scrutiny),
  deltas: () => hunter().deltas(),
  count: (baseline, delta) => hunter().count(baseline, delta),
  candidate: (baseline, delta, chunks) => hunter().candidate(baseline, delta, chunks),
};
