/** Runs one side from its entry. */
import type { IRFunction } from '../../../core/ir/function';
import { abiAlignment, allocationSize, isScalable } from '../../../core/ir/type-layout';
import { addressSpaceOf } from '../../../core/ir/types';
import { escape } from '../memory/escapes';
import { baseAddress, openRegion, type Region } from '../memory/regions';
import { notCovered } from '../no-proof';
import type { Side } from '../terms/choices';
import { constant, FALSE } from '../terms/term';
import type { Lanes } from '../values/lanes';
import { runBody } from './body';
import { requireCovered } from './covered';
import { Execution, type Exit } from './execution';
import { withFrame, type Frame } from './frames';
import { Promises } from './promises';
import type { Setting } from './setting';
import { attributesIn, impliesNoundef, keepPromises } from './value-promises';

export interface Runs {
  readonly cx: Execution;
  /** The arguments as they were given. */
  readonly args: readonly Lanes[];
  readonly frame: Frame;
  readonly returned: Exit;
}

export function execute(
  setting: Setting,
  side: Side,
  partners?: ReadonlyMap<number, Region>,
): Runs {
  const fn = setting.pair[side];
  const { source } = setting.pair;
  requireCovered(fn.attributes);
  if (fn.prefix ?? fn.prologue) notCovered('prefix and prologue data');
  const cx = new Execution(setting, side, fn, partners);
  const copies = new Map<number, Region>();
  const exclusive = new Set<number>();
  const args = fn.args.map(({ type, index }): Lanes => {
    const { attributes } = source.args[index];
    if (attributes.has('byval')) {
      const region = copyOfArgument(cx, source, index);
      copies.set(index, region);
      return [{ ...cx.memory.pointerTo(region), poison: FALSE }];
    }
    // The source is undefined on any other value of a `noundef` argument, so none need be tried.
    const lanes = cx.input(`argument ${index}`, type, [], impliesNoundef(attributes.all));
    const [first] = lanes;
    if (!attributes.has('noalias') || type.kind !== 'pointer' || !first.provenance) return lanes;
    const region = setting.sharedRegion(`%${index}`, (id) =>
      openRegion(id, 'exclusive', type.addressSpace),
    );
    cx.memory.open(region, cx.memory.initial);
    exclusive.add(index);
    return [
      {
        ...first,
        provenance: cx.memory.origins.add({ ...cx.memory.origins.at(first.provenance), region }),
      },
    ];
  });

  const promises = new Promises([fn.attributes]);
  const types = fn.args.map(({ type }) => type);
  const kept = args.map((lanes, index) =>
    keepPromises(cx, attributesIn(promises.parameter(index)), lanes, types[index]),
  );
  const invocation = { name: 'the function', fn, promises, args: kept, types, copies, exclusive };
  const { lanes, frame } = withFrame(cx, invocation, (lent, own) => runBody(cx, fn, lent, own));
  const result = keepPromises(cx, attributesIn(promises.result), lanes, fn.functionType.result);
  for (const { provenance } of result) if (provenance) escape(cx, provenance, 'as a pointer');
  return { cx, args, frame, returned: { state: cx.state, lanes: result } };
}

/** A `byval` argument points to a copy that is the function's own. Both sides have it in one place. */
function copyOfArgument(cx: Execution, source: IRFunction, index: number): Region {
  const { attributes, type } = source.args[index];
  const copied = attributes.get('byval')?.type ?? type;
  if (isScalable(copied)) notCovered('scalable vectors');
  const space = addressSpaceOf(type);
  const width = cx.indexWidth(space);
  const region = cx.setting.sharedRegion(`%${index}`, (id) => {
    const align = Number(attributes.number('align') ?? abiAlignment(cx.layout, copied));
    const size = constant(allocationSize(cx.layout, copied), width);
    return {
      id,
      kind: 'stack',
      space,
      base: baseAddress(id, align, width, cx.isNullValid(space)),
      size,
      align,
    };
  });
  cx.memory.open(region, cx.memory.initial);
  return region;
}
