/**
 * Writes down what a function's body shows, so that its callers need not look inside.
 *
 *   define i32 @get(ptr %p) {            define i32 @get(ptr readonly captures(none) %p)
 *     %v = load i32, ptr %p         =>       nounwind willreturn memory(argmem: read) ... {
 *     ret i32 %v
 *   }
 *
 * Callees come first, so what is found of them counts for their callers.
 */
import { isExactDefinition } from '../../../core/analysis/global-uses';
import { edgesOf } from '../../../core/analysis/call-graph/edges';
import type { IRFunction } from '../../../core/ir/function';
import { defineSccPass } from '../../pass';
import { why } from '../../reason';
import { inferArguments } from './arguments';
import {
  addImplied,
  dropConvergent,
  inferGuarantees,
  inferHowItEnds,
  inferNoRecurse,
} from './behaviour';
import { Group } from './group';
import { inferMemory } from './memory';
import { inferNoAlias, inferNonNull, inferNoUndef, inferReturnedArgument } from './results';

/** The body of such a function must be left alone, or is not yet all that it will do. */
const OFF_LIMITS = ['optnone', 'naked', 'presplitcoroutine'];

export const functionAttrs = defineSccPass<{ skipsNonRecursive: boolean }>({
  name: 'function-attrs',
  summary: 'Infer the attributes of functions and their arguments from their bodies',
  whenIdle: 'the bodies show nothing that the attributes do not say already',
  className: 'PostOrderFunctionAttrsPass',
  options: {
    skipsNonRecursive: {
      default: false,
      summary: 'Of a function that is not recursive, look only at the arguments',
      parameter: 'skip-non-recursive-function-attrs',
      printed: 'if changed',
    },
  },
  run(functions, cx) {
    const members = functions.filter(
      (fn) => !OFF_LIMITS.some((name) => fn.attributes.fn.has(name)),
    );
    if (members.length === 0) return;
    const group = new Group(members, cx);
    for (const fn of members.filter((member) => !isExactDefinition(member))) {
      cx.missed(why`The body of ${fn} proves nothing: the linker may choose another definition`);
    }
    if (cx.options.skipsNonRecursive && !isRecursive(functions))
      return inferArguments(group, false);

    inferReturnedArgument(group);
    inferMemory(group);
    inferArguments(group, true);
    dropConvergent(group);
    inferHowItEnds(group);
    inferNoUndef(group);
    inferNoAlias(group);
    inferNonNull(group);
    inferGuarantees(group);
    inferNoRecurse(group);
    for (const fn of members) addImplied(fn, group);
  },
});

function isRecursive([first, second]: readonly IRFunction[]): boolean {
  return second !== undefined || (first.hasUses && edgesOf(first).has(first));
}
