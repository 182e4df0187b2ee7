/**
 * Finds the functions that an indirect call may reach, and lists them in `!callees`.
 *
 *   %f = select i1 %up, ptr @inc, ptr @dec
 *   call void %f()                           =>   call void %f(), !callees !{ptr @dec, ptr @inc}
 *
 * Addresses of functions flow along the edges of a graph: through phis and selects, into the
 * parameters of internal functions, out of results, and through variables. Each node has the set of
 * functions that have reached it, until that grows too large or something unknown joins it.
 */
import { areAllAccessesKnown, areAllCallersKnown } from '../../core/analysis/global-uses';
import { isResultKnown } from '../../core/analysis/global-uses';
import { reversePostorder } from '../../core/analysis/graph-order';
import { basePointer } from '../../core/ir/base-pointer';
import { setMetadata } from '../../core/ir/edit';
import type { IRFunction } from '../../core/ir/function';
import { isCallLike, type CallLike, type Instruction } from '../../core/ir/instruction';
import { ValueAsMetadata } from '../../core/ir/metadata';
import type { Module } from '../../core/ir/module';
import { isConstant, type Value } from '../../core/ir/values';
import { addTo } from '../../core/support/lists';
import { Worklist } from '../../core/support/worklist';
import { defineModulePass } from '../pass';
import { why } from '../reason';

const MAX_CALLEES = 4;
const MAX_PHI_SIZE = 64;

type Callees = ReadonlySet<IRFunction> | 'any';
const NO_CALLEES: Callees = new Set();

export const calledValuePropagation = defineModulePass({
  name: 'called-value-propagation',
  summary: 'List the functions that each indirect call may reach',
  whenIdle: 'no indirect call is known to reach only a few functions',
  run(module, cx) {
    const flow = new FunctionFlow(module);
    for (const call of flow.indirectCalls) {
      const callees = flow.calleesIn(call.callee);
      if (callees === 'any') {
        cx.missed(why`${call} may reach any function: ${call.callee} comes from somewhere unknown,
          or may be more than ${MAX_CALLEES} functions`);
      } else if (callees.size > 0) {
        const sorted = [...callees].sort(
          (a, b) => Number(a.name > b.name) - Number(a.name < b.name),
        );
        const list = module.metadata.tuple(sorted.map((fn) => new ValueAsMetadata(fn)));
        if (call.metadata('callees') === list) continue;
        cx.rewrite(why`${call} can reach only ${sorted}`, () => setMetadata(call, 'callees', list));
      }
    }
  },
});

/** As a node of the graph, a function stands for its result, and a variable for its contents. */
class FunctionFlow {
  readonly indirectCalls: CallLike[] = [];
  private readonly callees = new Map<Value, Callees>();
  private readonly edges = new Map<Value, Value[]>();
  private readonly changed = new Worklist<Value>();
  /** The functions that can run. */
  private readonly reached = new Set<IRFunction>();

  constructor(module: Module) {
    for (const variable of module.variables) {
      const { initializer } = variable;
      if (initializer && areAllAccessesKnown(variable)) this.flow(initializer, variable);
      else this.join(variable, 'any');
    }
    for (const fn of module.definitions) {
      if (areAllCallersKnown(fn)) continue;
      this.reached.add(fn);
      for (const argument of fn.args) this.join(argument, 'any');
    }
    for (const fn of this.reached) {
      for (const block of reversePostorder(fn)) block.instructions.forEach(this.visit);
    }
    for (const node of this.changed) {
      const callees = this.callees.get(node) ?? NO_CALLEES;
      for (const next of this.edges.get(node) ?? []) this.join(next, callees);
    }
  }

  calleesIn(value: Value): Callees {
    if (!isConstant(value)) return this.callees.get(value) ?? NO_CALLEES;
    const target = basePointer(value);
    if (target.kind === 'function') return new Set([target]);
    return value.kind === 'zero' ? NO_CALLEES : 'any';
  }

  private join(node: Value, added: Callees): void {
    const old = this.callees.get(node) ?? NO_CALLEES;
    if (old === 'any') return;
    const both = added === 'any' ? undefined : new Set([...old, ...added]);
    if (both?.size === old.size) return;
    this.callees.set(node, both && both.size <= MAX_CALLEES ? both : 'any');
    this.changed.add(node);
  }

  private flow(value: Value, node: Value): void {
    if (value.type.kind !== 'pointer') return;
    if (isConstant(value)) this.join(node, this.calleesIn(value));
    else addTo(this.edges, value, node);
  }

  private readonly visit = (inst: Instruction): void => {
    if (isCallLike(inst)) return this.visitCall(inst);
    if (inst.opcode === 'ret') {
      if (inst.returnValue) this.flow(inst.returnValue, inst.fn);
    } else if (inst.opcode === 'store') {
      if (inst.pointer.kind === 'variable') this.flow(inst.value, inst.pointer);
    } else if (inst.opcode === 'load' && inst.pointer.kind === 'variable') {
      addTo(this.edges, inst.pointer, inst);
    } else if (inst.opcode === 'select') {
      for (const choice of [inst.trueValue, inst.falseValue]) this.flow(choice, inst);
    } else if (inst.opcode === 'phi' && inst.operandCount <= MAX_PHI_SIZE) {
      for (const source of inst.operands) this.flow(source, inst);
    } else if (inst.type.kind === 'pointer') this.join(inst, 'any');
  };

  private visitCall(call: CallLike): void {
    const callee = call.calledFunction;
    if (!callee && call.callee.kind !== 'asm') this.indirectCalls.push(call);
    if (callee && isResultKnown(callee)) addTo(this.edges, callee, call);
    else this.join(call, 'any');
    if (!callee || callee.isDeclaration) return;
    this.reached.add(callee);
    for (const parameter of callee.args) this.flow(call.operand(parameter.index), parameter);
  }
}
