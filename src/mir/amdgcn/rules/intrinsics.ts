/** The target's intrinsics. Most stand for one instruction, and are legal as they are. */
import type { Instruction } from '../../instruction';
import { noWay, type Expansion } from '../../legalize/actions/action';
import type { Decision, Rules } from '../../legalize/rules';
import { castAddress, testSegment } from '../expansions/address-spaces';
import { branchOnLanes } from '../expansions/control-flow';
import { quickDivision } from '../expansions/float-division';
import { inputIntrinsics } from '../expansions/inputs';
import { acrossLanesInWords } from '../expansions/lanes';
import { clampedInverseRoot } from '../expansions/square-root';
import type { FloatMode } from '../float-mode';
import { AddressSpace } from '../machine';
import type { Subtarget } from '../subtargets';

/** `llc` lowers these to instructions for buffers, images and matrices. */
const NOT_COVERED =
  /^((raw|struct)\.|s\.buffer\.|image\.|make\.buffer\.rsrc|swmmac\.|cluster\.|wave\.id|dead$|(cooperative|s\.prefetch)\.)/;

/** These move values between the lanes of a wave, 32 bits at a time. */
const ACROSS_LANES =
  /^(readlane|readfirstlane|writelane|permlane(16|x16|64)|set\.inactive(\.chain\.arg)?|mov\.dpp8|update\.dpp)$/;

const median: Expansion = ({ inst: { result, sources, flags }, b }) => {
  if (sources.length !== 3 || sources.some(({ type }) => type !== result?.type)) noWay();
  b.build('G_AMDGPU_FMED3', [result], sources, flags);
  return 'G_AMDGPU_FMED3';
};

function expansionsOf(subtarget: Subtarget, mode: FloatMode): Map<string, Expansion> {
  const { waveSize, generation } = subtarget;
  const expansions: Record<string, Expansion> = {
    ...inputIntrinsics(subtarget),
    if: branchOnLanes('SI_IF', subtarget),
    else: branchOnLanes('SI_ELSE', subtarget),
    loop: branchOnLanes('SI_LOOP', subtarget),
    'addrspacecast.nonnull': castAddress(subtarget),
    'is.shared': testSegment(AddressSpace.local, subtarget),
    'is.private': testSegment(AddressSpace.private, subtarget),
    'fdiv.fast': quickDivision,
    fmed3: median,
    ...(generation >= 8 && { 'rsq.clamp': clampedInverseRoot(mode) }),
    wavefrontsize({ inst, b }) {
      b.constant(inst.results.at(0) ?? noWay(), waveSize);
      return `the constant ${waveSize}`;
    },
  };
  return new Map(Object.entries(expansions));
}

export function intrinsicRules(subtarget: Subtarget, mode: FloatMode): Rules {
  const expansions = expansionsOf(subtarget, mode);
  const decide = ({ intrinsic = '', results }: Instruction): Decision => {
    // The name may end in the types that it is overloaded on.
    const name = intrinsic.replace(/^llvm\.amdgcn\./, '').replace(/(\.(v\d+)?[ifp]\d+)+$/, '');
    const expansion = expansions.get(name);
    if (expansion) return { action: 'custom', expansion };
    if (NOT_COVERED.test(name)) return { action: 'not covered' };
    if (!ACROSS_LANES.test(name) || results.at(0)?.type.bits === 32) return { action: 'legal' };
    return { action: 'custom', expansion: acrossLanesInWords(name) };
  };
  return {
    'INTRINSIC INTRINSIC_W_SIDE_EFFECTS INTRINSIC_CONVERGENT INTRINSIC_CONVERGENT_W_SIDE_EFFECTS': [
      (_, inst) => inst && decide(inst),
    ],
  };
}
