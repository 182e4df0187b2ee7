/** Declares the functions and variables that the text uses but does not have, from their uses. */
import { callingConventionName } from '../core/ir/calling-conventions';
import { intrinsicOf, isCallLike } from '../core/ir/instruction';
import { Module } from '../core/ir/module';
import { I8, type Type } from '../core/ir/types';
import type { Use } from '../core/ir/use';
import { enumerated } from '../core/support/words';
import type { PendingGlobal } from '../core/syntax/parse/global-scope';
import { SyntaxFailure } from '../core/syntax/parse/lexer';
import { parseTopLevel } from '../core/syntax/parse/module';
import { referenceText } from '../core/syntax/parse/reference';
import { Parser } from '../core/syntax/parse/state';
import { typeText } from '../core/syntax/print/types';
import { mended, type Mender } from './mender';

/** The parser makes a stand-in for each global that it has not seen defined, and keeps its uses. */
function missingGlobals(text: string): PendingGlobal[] {
  const parser = new Parser(text, new Module(''));
  try {
    parseTopLevel(parser);
  } catch (error) {
    if (!(error instanceof SyntaxFailure)) throw error;
  }
  // After a syntax error, the definitions may be in the part that was not read.
  return parser.isKind('end') ? [...parser.globals.pending.values()] : [];
}

export function declarationOf({ at, standIn }: PendingGlobal): string {
  const name = referenceText('@', at);
  const { addressSpace } = standIn.type;
  const space = addressSpace === 0 ? '' : ` addrspace(${addressSpace})`;
  const uses = standIn.uses.toReversed();
  for (const { user, index } of uses) {
    if (user.kind === 'function' && index === 0) return `declare i32 ${name}(...)${space}`;
    if (!isCallLike(user) || index !== user.operandCount - 1) continue;
    const { functionType, callingConvention } = user.details;
    const parameters = functionType.parameters.map((type) => typeText(type));
    if (functionType.variadic) parameters.push('...');
    const convention =
      callingConvention === 0 ? '' : `${callingConventionName(callingConvention)} `;
    const result = typeText(functionType.result);
    return `declare ${convention}${result} ${name}(${parameters.join(', ')})${space}`;
  }
  const isPerThread = uses.some(({ user }) => intrinsicOf(user) === 'llvm.threadlocal.address');
  const type = uses.map(accessedType).find((found) => found !== undefined) ?? I8;
  return `${name} = external${isPerThread ? ' thread_local' : ''}${space} global ${typeText(type)}`;
}

function accessedType({ user, index }: Use): Type | undefined {
  if (user.kind === 'expression') return user.details.elementType;
  if (user.kind !== 'instruction') return undefined;
  if (user.opcode === 'getelementptr') return user.details.elementType;
  if (user.opcode === 'store') return index === 1 ? user.value.type : undefined;
  return user.opcode === 'load' ? user.type : undefined;
}

const MAX_NAMED = 4;

export const missingDeclarations: Mender = (text) => {
  const missing = missingGlobals(text);
  if (missing.length === 0) return undefined;
  // Numbered globals must come in rising order, so they go above the first function.
  const numbered = missing
    .filter(({ at }) => typeof at.key === 'number')
    .sort((a, b) => Number(a.at.key) - Number(b.at.key));
  const named = missing.filter(({ at }) => typeof at.key === 'string');
  const [above, below] = [numbered, named].map((globals) => {
    return globals.map((global) => `${declarationOf(global)}\n`).join('');
  });
  const start = Math.max(0, text.search(/^[ \t]*define\b/m));
  const result = `${text.slice(0, start)}${above}${text.slice(start).trimEnd()}\n\n${below}`;
  const list = enumerated(
    missing.map(({ at }) => referenceText('@', at)),
    MAX_NAMED,
  );
  return mended(
    result,
    `Declared ${list}, going by how ${missing.length > 1 ? 'they are' : 'it is'} used`,
  );
};
