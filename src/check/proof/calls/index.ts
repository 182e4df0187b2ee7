/** A call is an intrinsic, a function of the C library, a body that is followed, or unknown. */
import { libraryFunctionIn, type LibraryName } from '../../../core/facts/library';
import {
  declaredAllocator,
  libraryAllocator,
  type Allocator,
} from '../../../core/facts/library/allocators';
import { AttributeSet, type AttributeList } from '../../../core/ir/attributes';
import { Flag } from '../../../core/ir/flags';
import type { IRFunction } from '../../../core/ir/function';
import type { CallLike } from '../../../core/ir/instruction';
import { Access, accessTo, ANY_EFFECTS } from '../../../core/ir/memory-effects';
import { abiAlignment, allocationSize, isScalable } from '../../../core/ir/type-layout';
import { ABI_ATTRIBUTES, requireCovered } from '../execution/covered';
import { branch } from '../execution/endings';
import type { Execution, Exit } from '../execution/execution';
import { withFrame, type Frame } from '../execution/frames';
import { Promises } from '../execution/promises';
import { attributesIn, keepPromises, metadataAsAttributes } from '../execution/value-promises';
import { checkAccess } from '../memory/access';
import { usePointer } from '../memory/addresses';
import { allocate, free, newStackObject, uninitialized } from '../memory/allocation';
import { copyBytes } from '../memory/blocks';
import type { Region } from '../memory/regions';
import { UNTAGGED } from '../memory/tags';
import { notCovered } from '../no-proof';
import { equal, equals } from '../terms/compare';
import { anyOf, not } from '../terms/logic';
import { constant, FALSE, isConstant, TRUE, unknown, type Term } from '../terms/term';
import { chooseLanes, defined, scalarsOf, type Lanes } from '../values/lanes';
import { arithmetic, poisonLane, shapeOf } from '../values/operations';
import { encodeIntrinsic, isOpaqueIntrinsic } from './intrinsics';
import { libraryAttributes, mathOperationOf, printingOf, setErrno, type Printing } from './library';
import { hasLibraryBody, libraryBody } from './library-bodies';
import { callOutside, type Outcome } from './outside';
import { keepResultPromises, underCallFlags } from './results';
import { encodeConstant } from '../memory/globals';
import { assuming } from '../terms/rewrite';

type Runner = (cx: Execution, fn: IRFunction, args: readonly Lanes[], frame: Frame) => Lanes;

const MAX_FRAMES = 64;

/** `operands` has an entry for each operand of the instruction. `run` runs the body of a callee. */
export function encodeCall(
  cx: Execution,
  call: CallLike,
  operands: readonly Lanes[],
  run: Runner,
): Outcome {
  const [pointer] = operands[operands.length - 1];
  const callees = call
    .metadata('callees')
    ?.operands.flatMap((one) => (one?.kind === 'value' ? encodeConstant(cx, one.value) : []));
  if (callees) cx.undefinedIf(not(anyOf(callees.map(({ bits }) => equal(bits, pointer.bits)))));
  const options =
    pointer?.provenance?.op === 'ite'
      ? cx.memory.origins.alternatives(cx.wellDefined(pointer).provenance ?? pointer.provenance)
      : [];
  if (
    options.length < 2 ||
    options.some(({ origin }) => origin.region.global?.kind !== 'function')
  ) {
    return new Call(cx, call, operands, run).encode();
  }
  // A pointer that is one of several known functions makes a call of each.
  const thrown: Exit[] = [];
  let lanes: Lanes = scalarsOf(call.type).map((scalar) => poisonLane(cx, scalar));
  for (const { when, origin } of options) {
    branch(cx, when, () => {
      const callee = { ...cx.memory.pointerTo(origin.region), poison: FALSE };
      if (assuming(when, [pointer.bits])[0] !== callee.bits)
        notCovered('a call through a pointer into a function');
      const outcome = new Call(cx, call, operands.with(-1, [callee]), run).encode();
      lanes = chooseLanes(when, outcome.lanes, lanes);
      thrown.push(...outcome.thrown);
    });
  }
  return { lanes, thrown };
}

class Call {
  private readonly callee: IRFunction | undefined;
  private readonly intrinsic: string | undefined;
  private readonly library: LibraryName | undefined;
  private readonly promises: Promises;
  /** The sizes of the `byval` arguments. */
  private readonly copied = new Map<number, Term>();
  private args: readonly Lanes[] = [];

  constructor(
    private readonly cx: Execution,
    private readonly call: CallLike,
    private readonly operands: readonly Lanes[],
    private readonly run: Runner,
  ) {
    const callee = (this.callee = call.calledFunction ?? this.pointedTo());
    const intrinsic = call.intrinsic?.slice('llvm.'.length);
    this.intrinsic = intrinsic && !isOpaqueIntrinsic(intrinsic) ? intrinsic : undefined;
    const library = callee && libraryFunctionIn(call.fn, callee, call);
    // A definition with a library's name is taken as it is written, unless it is an allocator.
    this.library =
      callee?.isDeclaration || (library && libraryAttributes(library).fn.has('allockind'))
        ? library
        : undefined;
    const lists = [call.details.attributes];
    if (callee && !this.intrinsic) lists.push(callee.attributes);
    if (this.library) lists.push(libraryAttributes(this.library));
    lists.forEach(requireCovered);
    this.promises = new Promises(lists);
  }

  /** The function that a call through a pointer is sure to reach. */
  private pointedTo(): IRFunction | undefined {
    const { cx, call } = this;
    const { bits, poison, provenance } = this.operands[this.operands.length - 1][0];
    if (!provenance || !isConstant(provenance) || poison !== FALSE) return undefined;
    const { global, base } = cx.memory.origins.at(provenance).region;
    const own =
      global && bits === base ? cx.setting.keys.namesake(global, cx.fn.module) : undefined;
    return own?.kind === 'function' && own.functionType === call.details.functionType
      ? own
      : undefined;
  }

  encode(): Outcome {
    const { cx, call, promises } = this;
    if (call.details.bundles.length > 0 && this.intrinsic !== 'assume')
      notCovered('operand bundles');
    if (call.callee.kind === 'asm') notCovered('inline assembly');
    this.args = call.args.map(({ type }, index) => {
      return keepPromises(cx, attributesIn(promises.parameter(index)), this.operands[index], type);
    });
    for (const index of call.args.keys()) this.readByValue(index);
    if (cx.state.reached === FALSE) return this.nothing;
    const outcome = this.dispatch();
    const attributes = [...attributesIn(promises.result), ...metadataAsAttributes(call)];
    return { ...outcome, lanes: keepPromises(cx, attributes, outcome.lanes, call.type) };
  }

  private get nothing(): Outcome {
    return {
      lanes: scalarsOf(this.call.type).map((scalar) => poisonLane(this.cx, scalar)),
      thrown: [],
    };
  }

  private readByValue(index: number): void {
    const { cx } = this;
    const type = this.promises.on(index, 'byval')?.type;
    if (!type) return;
    if (isScalable(type)) notCovered('scalable vectors');
    const pointer = usePointer(cx, this.args[index][0], this.call.operand(index).type);
    const size = constant(allocationSize(cx.layout, type), pointer.address.width);
    if (size.value > 0n) checkAccess(cx, pointer, size, 1, false, UNTAGGED);
    this.copied.set(index, size);
  }

  private dispatch(): Outcome {
    const { cx, call, callee, library, intrinsic } = this;
    if (intrinsic) {
      const bundles = this.operands.slice(call.argumentCount, -1 - call.details.destinationCount);
      return this.inFrame(undefined, (args) =>
        encodeIntrinsic(cx, call, intrinsic, [...args, ...bundles]),
      );
    }
    const math = mathOperationOf(library);
    if (math) return this.mathematics(math.operation, math.setsErrno);
    const allocator = this.allocator();
    if (allocator) return this.useHeap(allocator);
    const isFollowable =
      callee && (hasLibraryBody(library) || (!callee.isDeclaration && !callee.isInterposable));
    if (isFollowable && cx.setting.plan.follows(callee)) {
      const body = hasLibraryBody(library) ? libraryBody(library, callee) : callee;
      return this.withFlags(this.follow(body));
    }
    cx.setting.couldFollowMore ||= isFollowable === true;
    const printing = printingOf(cx, call, library, this.args);
    return printing ? this.print(printing) : this.withFlags(this.outside());
  }

  /** Only the source's module says what a declared function is, since the target's may be wrong. */
  private get facts(): Promises {
    const { callee, library } = this;
    const { keys, pair } = this.cx.setting;
    const original = callee?.intrinsic
      ? callee
      : callee && keys.namesake(callee, pair.source.module);
    const isSame =
      original?.kind === 'function' &&
      keys.ofType(original.functionType) === keys.ofType(this.call.details.functionType);
    return new Promises([
      ...(library ? [libraryAttributes(library)] : []),
      ...(isSame ? [original.attributes] : []),
    ]);
  }

  private allocator(): Allocator | undefined {
    if (!(this.library ?? this.callee?.isDeclaration) || this.call.opcode !== 'call')
      return undefined;
    const declared = this.facts.lists
      .map((list) => declaredAllocator(list))
      .find((one) => one?.action);
    const allocator = libraryAllocator(this.library) ?? declared;
    if (allocator?.action === 'free')
      return allocator.pointer === undefined ? undefined : allocator;
    const isWhole =
      allocator?.action === 'alloc' &&
      allocator.size.length > 0 &&
      allocator.contents !== undefined;
    return isWhole && this.call.type.kind === 'pointer' ? allocator : undefined;
  }

  private mathematics(operation: string, setsErrno: boolean): Outcome {
    const { cx, call } = this;
    const shape = shapeOf(cx, call);
    // C leaves it open which zero `fmin` and `fmax` give.
    const flags = shape.flags | (/^m..num$/.test(operation) ? Flag.nsz : 0);
    const outcome = this.bare(true, () =>
      arithmetic(cx, operation, { ...shape, flags }, this.args),
    );
    if (setsErrno && accessTo(this.promises.effects, 'errnomem') & Access.write) {
      setErrno(cx, call, operation, this.args);
    }
    return outcome;
  }

  /** For what is modelled whole. `isAllowed` tells whether the attributes leave room for what it does. */
  private bare(isAllowed: boolean, act: () => Lanes | void): Outcome {
    const { cx, call, promises } = this;
    if (promises.has('noreturn')) cx.undefinedIf(TRUE);
    if (!isAllowed || call.args.some((_, at) => promises.on(at, 'returned'))) {
      cx.suspect(`${this.callee?.name} breaks its attributes`);
    }
    return { lanes: act() ?? [], thrown: [] };
  }

  private useHeap(allocator: Allocator): Outcome {
    const { cx, call, promises, library } = this;
    const { action, pointer = 0 } = allocator;
    const hasBooks = accessTo(promises.effects, 'inaccessiblemem') === Access.readwrite;
    if (action === 'alloc') {
      const mayFail = !libraryAllocator(library) || /nothrow/.test(library ?? '');
      return this.bare(hasBooks, () => [allocate(cx, call, allocator, this.args, mayFail)]);
    }
    const mayWrite =
      (promises.accessThrough(pointer) & accessTo(promises.effects, 'argmem') & Access.write) !== 0;
    const mayFree = mayWrite && !promises.has('nofree') && !promises.on(pointer, 'nofree');
    return this.bare(hasBooks && mayFree, () => free(cx, call, allocator, this.args));
  }

  private get hidden(): Region[] | undefined {
    const { details, fn } = this.call;
    if (details.tail !== 'tail' && details.tail !== 'musttail') return undefined;
    return this.cx.frames.findLast((frame) => frame.fn === fn)?.stack.slice();
  }

  private inFrame(
    fn: IRFunction | undefined,
    body: (args: readonly Lanes[], frame: Frame) => Lanes,
  ): Outcome {
    const { cx, call, promises, hidden } = this;
    const copies = new Map<number, Region>();
    const args = this.args.map((lanes, index) => {
      const [size, type] = [this.copied.get(index), promises.on(index, 'byval')?.type];
      if (!size || !type) return lanes;
      const from = usePointer(cx, lanes[0], call.operand(index).type);
      const align = Number(
        fn?.attributes.parameter(index).number('align') ?? abiAlignment(cx.layout, type),
      );
      const region = newStackObject(cx, size, align, from.space, uninitialized(cx));
      const own = cx.memory.pointerTo(region);
      copyBytes(
        cx,
        { ...from, address: region.base, provenance: own.provenance },
        from,
        size,
        align,
        1,
      );
      copies.set(index, region);
      return [{ ...own, poison: FALSE }];
    });
    const types = call.args.map(({ type }) => type);
    const { lanes, frame } = withFrame(
      cx,
      { name: this.callee?.name ?? '', fn, promises, hidden, args, types, copies },
      body,
    );
    return { lanes, thrown: frame.thrown.filter(({ state }) => state.reached !== FALSE) };
  }

  private follow(fn: IRFunction): Outcome {
    const { cx, call, callee = fn } = this;
    const { keys, plan } = cx.setting;
    const isNullValid = (one: IRFunction): boolean =>
      one.attributes.fn.has('null_pointer_is_valid');
    if (fn === callee && isNullValid(fn) !== isNullValid(cx.fn))
      notCovered('calls that change null_pointer_is_valid');
    const byValue = (list: AttributeList): string =>
      call.args
        .map((_, at) => keys.ofAttributes(list.parameter(at), (name) => name === 'byval'))
        .join();
    if (byValue(callee.attributes) !== byValue(call.details.attributes))
      notCovered('a call that disagrees with its callee on byval');
    if (callee.properties.callingConvention !== call.details.callingConvention) {
      if (fn !== callee) notCovered('a library call with a calling convention of its own');
      cx.undefinedIf(TRUE);
      return this.nothing;
    }
    const earlier = cx.frames.filter((frame) => frame.fn === fn);
    const inCycle = earlier.length > 0 ? cx.frames.slice(cx.frames.indexOf(earlier[0])) : [];
    for (const { name, promises } of inCycle)
      if (promises.has('norecurse')) cx.suspect(`${name} recurses`);
    // As with loops, recursion goes on past the bound while the inputs have no say in it.
    const isDecided =
      earlier.every(({ branches }) => branches === cx.branches) && cx.steps < plan.steps;
    if (earlier.length > plan.turns && (!isDecided || cx.frames.length >= MAX_FRAMES)) {
      cx.cutShort(cx.state.reached);
      cx.state.reached = FALSE;
      return this.nothing;
    }
    if (cx.frames.length > MAX_FRAMES) notCovered(`calls nested more than ${MAX_FRAMES} deep`);
    return this.inFrame(fn, (args, frame) => this.run(cx, fn, args, frame));
  }

  private outside(): Outcome {
    const { cx, call, callee, promises, library } = this;
    const { keys } = cx.setting;
    const abiOf = (sets: readonly AttributeSet[]): string =>
      keys.ofAttributes(AttributeSet.of(attributesIn(sets)), (name) => ABI_ATTRIBUTES.has(name));
    const passing = call.args.map(
      ({ type }, index) => `${keys.ofType(type)} ${abiOf(promises.parameter(index))}`,
    );
    const { functionType, callingConvention } = call.details;
    const identity = [
      keys.ofType(functionType),
      callingConvention,
      abiOf(promises.result),
      library,
      ...passing,
    ].join();
    const [given = defined(unknown(call.callee.name, 8))] = this.operands[this.operands.length - 1];
    const pointer = defined(cx.wellDefined(given).bits);
    if (!callee && !cx.isNullValid(0)) cx.undefinedIf(equals(pointer.bits, 0));
    const args = {
      values: this.args,
      types: call.args.map(({ type }) => type),
      copied: this.copied,
      hidden: this.hidden ?? [],
    };
    const name = callee && keys.nameOf(callee);
    const { lanes, thrown } = callOutside(
      cx,
      call,
      { identity, name, pointer, facts: this.facts, promises },
      args,
    );
    return { lanes: keepResultPromises(cx, call, promises, this.args, lanes), thrown };
  }

  private print({ name, text, kept }: Printing): Outcome {
    const { cx, call, promises } = this;
    const saysMore =
      promises.effects !== ANY_EFFECTS ||
      ['willreturn', 'noreturn', 'nosync', 'nocallback', 'norecurse'].some((one) =>
        promises.has(one),
      );
    if (saysMore || kept.some((index) => !(promises.accessThrough(index) & Access.read)))
      return this.outside();
    const facts = new Promises([libraryAttributes(name)]);
    const types = kept.map((index) => call.operand(index).type);
    const identity = `${name} ${types.map(({ id }) => id).join()} ${text}`;
    const callee = {
      identity,
      name: `@${name}`,
      pointer: defined(constant(0, 8)),
      facts,
      promises: facts,
    };
    const values = kept.map((index) => this.args[index].map((lane) => cx.wellDefined(lane)));
    return callOutside(cx, call, callee, {
      values,
      types,
      copied: new Map(),
      hidden: this.hidden ?? [],
    });
  }

  private withFlags({ lanes, thrown }: Outcome): Outcome {
    return { lanes: underCallFlags(this.cx, this.call, this.args, lanes), thrown };
  }
}
