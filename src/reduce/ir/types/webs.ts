/**
 * A value cannot change its type alone: the operands and result of an `add` must agree, and so must
 * an argument and its parameter. A web is all that has to change together.
 */
import { callsIntrinsic } from '../../../core/facts/intrinsics';
import type { Argument, IRFunction } from '../../../core/ir/function';
import {
  isCallLike,
  type CallLike,
  type Instruction,
  isMustTail,
} from '../../../core/ir/instruction';
import { isReserved } from '../../../core/ir/intrinsics';
import type { Module } from '../../../core/ir/module';
import { I1, type Type } from '../../../core/ir/types';
import { Use } from '../../../core/ir/use';
import { groupedBy } from '../../../core/support/lists';
import { hasFreeSignature } from '../signatures';

/** What has a type. A function stands for its result, and a use for a constant in that place. */
export type Member = Instruction | Argument | IRFunction | Use;

export function typeOf(member: Member): Type {
  if (member instanceof Use) return member.value.type;
  return member.kind === 'function' ? member.functionType.result : member.type;
}

export interface WebRules {
  /** The part of the type that is to change, such as its width, if it has one worth changing. */
  measure(type: Type): unknown;
  /**
   * Whether those of its operands and result that measure the same change together, each by
   * itself, or not at all. Loads, stores, returns and calls are the same for all rules.
   */
  treatment(inst: Instruction): Treatment;
}

export type Treatment = 'together' | 'apart' | 'fixed';

/** The webs that can change. */
export function websOf(module: Module, rules: WebRules): Member[][] {
  const ties = new Ties(rules);
  for (const fn of module.functions) {
    ties.add([fn, ...fn.args], hasFreeSignature(fn) ? 'apart' : 'fixed');
    for (const inst of fn.instructions) {
      for (const [members, treatment] of groupsOf(inst, rules)) ties.add(members, treatment);
    }
  }
  return ties.webs();
}

function memberAt(use: Use): Member {
  const { value } = use;
  return value.kind === 'instruction' || value.kind === 'argument' ? value : use;
}

type Group = readonly [members: readonly Member[], treatment: Treatment];

function groupsOf(inst: Instruction, rules: WebRules): Group[] {
  const operands = inst.operandUses.map(memberAt);
  const all = [inst, ...operands];
  if (inst.opcode === 'ret') return [[[inst.fn, ...operands], 'together']];
  if (inst.opcode === 'load' || inst.opcode === 'store') {
    return [[all, inst.details.ordering ? 'fixed' : 'apart']];
  }
  if (isCallLike(inst)) return groupsOfCall(inst, operands);
  const treatment = rules.treatment(inst);
  // A constant that is tied to nothing, such as the number of a field, is best as it is.
  return [[treatment === 'apart' ? all.filter((one) => !(one instanceof Use)) : all, treatment]];
}

function groupsOfCall(call: CallLike, operands: readonly Member[]): Group[] {
  const all = [call, ...operands];
  if (isUniformIntrinsic(call)) return [[all, 'together']];
  const { callee, calledFunction, details } = call;
  const isBound = callee.kind === 'asm' || isReserved(callee) || details.bundles.length > 0;
  const own: Group = [all, isBound || isMustTail(call) ? 'fixed' : 'apart'];
  if (!calledFunction) return [own];
  const passed = calledFunction.args.map((to): Group => [[to, operands[to.index]], 'together']);
  return [own, [[calledFunction, call], 'together'], ...passed];
}

/** One like `llvm.umax`, which exists for any type, and takes and gives only that and flags. */
export function isUniformIntrinsic(call: CallLike): boolean {
  if (!callsIntrinsic(call, 'laneWise') || call.intrinsic === 'llvm.bswap') return false;
  const suffixes = call.callee.name.slice(call.intrinsic?.length).split('.').slice(1);
  const hasScale = call.callee.name.includes('.fix.');
  const isUniform = call.args.every(({ type }) => type === call.type || type === I1);
  return suffixes.length === 1 && isUniform && !hasScale && call.details.bundles.length === 0;
}

class Ties {
  private readonly neighbours = new Map<Member, Member[]>();
  private readonly fixed = new Set<Member>();

  constructor(private readonly rules: WebRules) {}

  add(members: readonly Member[], treatment: Treatment): void {
    const byMeasure = groupedBy(members, (member) => this.rules.measure(typeOf(member)));
    byMeasure.delete(undefined);
    for (const alike of byMeasure.values()) {
      for (const member of alike) {
        const neighbours = this.neighboursOf(member);
        if (treatment === 'fixed') this.fixed.add(member);
        if (treatment !== 'together') continue;
        neighbours.push(alike[0]);
        this.neighboursOf(alike[0]).push(member);
      }
    }
  }

  webs(): Member[][] {
    const webs: Member[][] = [];
    const waiting = new Set(this.neighbours.keys());
    for (const first of waiting) {
      const web = new Set([first]);
      for (const member of web) {
        waiting.delete(member);
        for (const neighbour of this.neighboursOf(member)) web.add(neighbour);
      }
      webs.push([...web]);
    }
    return webs.filter((web) => !web.some((member) => this.fixed.has(member)));
  }

  private neighboursOf(member: Member): Member[] {
    const neighbours = this.neighbours.get(member) ?? [];
    this.neighbours.set(member, neighbours);
    return neighbours;
  }
}
