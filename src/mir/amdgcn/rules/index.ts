/** What is legal on amdgcn, and what to do about the rest. */
import {
  always,
  customIf,
  legalFor,
  legalIf,
  RuleTable,
  unsupported,
  type Rules,
} from '../../legalize/rules';
import { readFloatEnvironment, writeFloatEnvironment } from '../expansions/float-environment';
import { debugTrap, trap } from '../expansions/traps';
import type { FloatMode } from '../float-mode';
import { s64 } from '../register-types';
import type { Subtarget } from '../subtargets';
import { artifactRules } from './artifacts';
import { floatRules } from './floats';
import { integerRules } from './integers';
import { intrinsicRules } from './intrinsics';
import { memoryRules } from './memory';
import { vectorRules } from './vectors';

/** The target has no rules for these. It never needs jump tables: a switch becomes comparisons. */
const NEVER_LEGAL = `JUMP_TABLE BRJT BRINDIRECT CONSTANT_POOL VASTART VAARG SCMP UCMP ABDS ABDU
  UAVGFLOOR UAVGCEIL SAVGFLOOR SAVGCEIL SMULFIX UMULFIX SMULFIXSAT UMULFIXSAT SDIVFIX UDIVFIX
  SDIVFIXSAT UDIVFIXSAT TRUNC_SSAT_S TRUNC_SSAT_U TRUNC_USAT_U FPTOSI_SAT FPTOUI_SAT FMODF FSINCOS FTAN
  FASIN FACOS FATAN FATAN2 FSINH FCOSH FTANH GET_ROUNDING SET_ROUNDING CONSTANT_FOLD_BARRIER
  INSERT_SUBVECTOR EXTRACT_SUBVECTOR VECREDUCE_SEQ_FADD VECREDUCE_SEQ_FMUL VECREDUCE_FADD
  FNEARBYINT INDEXED_LOAD INDEXED_SEXTLOAD INDEXED_ZEXTLOAD INDEXED_STORE ATOMICRMW_NAND
  ATOMICRMW_FSUB ATOMICRMW_FMAXIMUM ATOMICRMW_FMINIMUM`;

function machineStateRules(subtarget: Subtarget): Rules {
  return {
    'READCYCLECOUNTER READSTEADYCOUNTER': [legalFor(s64)],
    GET_FPENV: [customIf(([type]) => type === s64, readFloatEnvironment)],
    SET_FPENV: [customIf(([type]) => type === s64, writeFloatEnvironment)],
    TRAP: [customIf(always, trap(subtarget))],
    DEBUGTRAP: [customIf(always, debugTrap(subtarget))],
    UBSANTRAP: [legalIf(always)],
  };
}

export function amdgcnRules(subtarget: Subtarget, mode: FloatMode): RuleTable {
  return new RuleTable({
    ...artifactRules(subtarget),
    ...integerRules(subtarget),
    ...floatRules(subtarget, mode),
    ...vectorRules(subtarget),
    ...memoryRules(subtarget),
    ...intrinsicRules(subtarget, mode),
    ...machineStateRules(subtarget),
    [NEVER_LEGAL]: [unsupported],
  });
}
