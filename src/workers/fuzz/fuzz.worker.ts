import { expose } from 'comlink';
import { split } from 'shlex';
import { present } from '../../core/support/invariant';
import type { Hunter } from '../../fuzz/protocol';
import { openHunter } from '../../tools/fuzz/open';
import { ToolError } from '../../tools/tool';
import { pipelineOfCommand } from '../shared/command';
import type { FuzzApi } from './protocol';
import { userPass } from '../shared/user-pass';

let opened: Hunter | undefined;
const hunter = (): Hunter => present(opened, 'the hunter');

expose({
  async open(request) {
    try {
      // A mistake in the command gets the words that it has in the other tabs.
      pipelineOfCommand(request);
      opened = await openHunter({
        ...request,
        flags: split(request.flags),
        plugins: userPass().files,
      });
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
} satisfies FuzzApi);
