/** Finds the tests that explain a range, for people: the analysis keeps only its conclusions. */
import type { BasicBlock } from '../../ir/block';
import type { Instruction } from '../../ir/instruction';
import { isBinary, isCast } from '../../ir/instruction';
import { isConstant, isInstruction, type Value } from '../../ir/values';
import { dominatorTree } from '../dominators';
import { both, OVERDEFINED, type LatticeValue } from '../lattice/value';
import type { LazyValues } from '.';
import { givenClaim, isClaim } from './block-facts';
import { givenEdge } from './edges';
import { answerWith, atFirstSight } from './search';

/** A branch, switch or assumption that every path to a place has passed, and what it says. */
export interface Evidence {
  readonly subject: Value;
  readonly test: Instruction;
  /** Where a branch or switch went. */
  readonly target: BasicBlock | undefined;
  readonly known: LatticeValue;
}

const MAX_BLOCKS_SEARCHED = 64;
const MAX_INSTRUCTIONS_SEARCHED = 256;
const MAX_OPERANDS_FOLLOWED = 3;

/**
 * The tests that each narrow the value further, the nearest first. If there is none, those of what
 * it is computed from. With `values`, a test against another variable counts for that one's range.
 */
export function evidenceFor(value: Value, at: Instruction, values?: LazyValues): Evidence[] {
  let subjects = [value];
  for (let depth = 0; depth <= MAX_OPERANDS_FOLLOWED; depth++) {
    const found = subjects.flatMap((subject) => testsOf(subject, at, values));
    if (found.length > 0) return found;
    const sources = subjects.flatMap((used) =>
      isBinary(used) || isCast(used) ? used.operands : [],
    );
    subjects = [...new Set(sources)];
  }
  return [];
}

/** The same for a value on one edge, whose own test comes first. */
export function evidenceOnEdge(
  subject: Value,
  from: BasicBlock,
  to: BasicBlock,
  values: LazyValues,
): Evidence[] {
  const own = testOfEdge(subject, from, to, values);
  const earlier = evidenceFor(subject, from.terminator, values);
  return own.known.kind === 'overdefined' ? earlier : [own, ...earlier];
}

function testOfEdge(
  subject: Value,
  from: BasicBlock,
  target: BasicBlock,
  values: LazyValues | undefined,
): Evidence {
  const test = from.terminator;
  const search = givenEdge(subject, from, target);
  const known = values
    ? answerWith(search, ({ value }) => values.at(value, test))
    : atFirstSight(search);
  return { subject, test, target, known };
}

function testsOf(subject: Value, at: Instruction, values: LazyValues | undefined): Evidence[] {
  if (isConstant(subject)) return [];
  const tree = dominatorTree(at.fn);
  const found: Evidence[] = [];
  let all = OVERDEFINED;
  const add = (evidence: Evidence): void => {
    const narrowed = both(all, evidence.known);
    if (isSameState(narrowed, all)) return;
    found.push(evidence);
    all = narrowed;
  };
  let instructionsLeft = MAX_INSTRUCTIONS_SEARCHED;
  let last: Instruction | undefined = at;
  for (let count = 0; last && count < MAX_BLOCKS_SEARCHED; count++) {
    const block: BasicBlock = last.block;
    for (let inst = last.previous; inst && instructionsLeft-- > 0; inst = inst.previous) {
      if (isClaim(inst))
        add({ subject, test: inst, target: undefined, known: givenClaim(subject, inst) });
    }
    if (isInstruction(subject) && subject.parent === block) break;
    const from = tree.parent(block);
    if (from && (block.uniquePredecessor === from || tree.edgeDominates(from, block, block))) {
      add(testOfEdge(subject, from, block, values));
    }
    last = from?.last;
  }
  return found;
}

function isSameState(a: LatticeValue, b: LatticeValue): boolean {
  return a === b || (a.kind === 'range' && b.kind === 'range' && a.range.equals(b.range));
}
