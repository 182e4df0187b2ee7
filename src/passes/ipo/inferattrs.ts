/**
 * Gives declarations the attributes that their names imply. A function without a body could do
 * anything, unless it is one of the library's, which the standard describes.
 *
 *   declare i64 @strlen(ptr)   =>   declare i64 @strlen(ptr captures(none)) memory(argmem: read) ...
 *
 * Later passes then need no list of names to see that a call of `strlen` writes nothing.
 */
import { isAvailable, isLibraryName, libraryNameOf } from '../../core/facts/library';
import type { AttributeList, AttributeSet } from '../../core/ir/attributes';
import { setFunctionAttributes } from '../../core/ir/edit';
import type { IRFunction } from '../../core/ir/function';
import { Access, accessAnywhere, declaredEffects } from '../../core/ir/memory-effects';
import { attributeText } from '../../core/syntax/print/attributes';
import { TypePrinter } from '../../core/syntax/print/types';
import { withLibraryAttributes } from '../../core/transform/library-calls';
import { defineModulePass, type PassContext } from '../pass';
import { why, type Reason } from '../reason';

export const inferattrs = defineModulePass({
  name: 'inferattrs',
  className: 'InferFunctionAttrsPass',
  summary: 'Give the declarations of library functions their attributes',
  whenIdle: 'no declaration lacks an attribute that its name or its other attributes imply',
  run(module, cx) {
    for (const fn of module.functions) {
      if (!fn.isDeclaration || fn.attributes.fn.has('optnone')) continue;
      addLibraryAttributes(fn, cx);
      addImpliedAttributes(fn, cx);
    }
  },
});

function addLibraryAttributes(fn: IRFunction, cx: PassContext<object>): void {
  const doubt = reasonToDoubt(fn);
  if (doubt) return cx.missed(why`${fn} is not taken for the library's function: ${doubt}`);
  const attributes = withLibraryAttributes(fn);
  if (attributes.key === fn.attributes.key) return;
  const added = additions(fn.attributes, attributes);
  cx.rewrite(why`${fn} is the library's function, so it gains ${added}`, () =>
    setFunctionAttributes(fn, attributes),
  );
}

/** Why a function with a well-known name may be something else. */
function reasonToDoubt(fn: IRFunction): Reason | undefined {
  const name = libraryNameOf(fn);
  if (name === undefined) {
    return isLibraryName(fn.name) ? why`that has another prototype on this target` : undefined;
  }
  if (fn.attributes.fn.has('nobuiltin')) return why`it is nobuiltin`;
  return isAvailable(name, fn) ? undefined : why`the target may lack that, or it is turned off`;
}

/** `nounwind; noalias on its result; readonly on parameter 1`. */
function additions(before: AttributeList, after: AttributeList): string {
  const types = new TypePrinter();
  const gained = (old: AttributeSet, set: AttributeSet, place: string): string[] => {
    const texts = (each: AttributeSet): string[] => each.all.map((a) => attributeText(a, types));
    const added = texts(set).filter((text) => !texts(old).includes(text));
    return added.length > 0 ? [`${added.join(' ')}${place}`] : [];
  };
  return [
    ...gained(before.fn, after.fn, ''),
    ...gained(before.result, after.result, ' on its result'),
    ...after.parameters.flatMap((set, index) =>
      gained(before.parameter(index), set, ` on parameter ${index + 1}`),
    ),
  ].join('; ');
}

const accessOf = (set: AttributeSet): number => accessAnywhere(declaredEffects(set));

const IMPLICATIONS: readonly [
  name: string,
  cause: string,
  holds: (set: AttributeSet) => boolean,
][] = [
  [
    'nosync',
    'touches no memory, through which it could talk to another thread',
    (set) => accessOf(set) === Access.none && !set.has('convergent'),
  ],
  ['nofree', 'writes no memory', (set) => (accessOf(set) & Access.write) === 0],
  ['mustprogress', 'is sure to return', (set) => set.has('willreturn')],
];

function addImpliedAttributes(fn: IRFunction, cx: PassContext<object>): void {
  for (const [name, cause, holds] of IMPLICATIONS) {
    const own = fn.attributes.fn;
    if (own.has(name) || !holds(own)) continue;
    cx.rewrite(why`${fn} is ${name}, since it ${cause}`, () =>
      setFunctionAttributes(fn, fn.attributes.withFunction(own.with({ name }))),
    );
  }
}
