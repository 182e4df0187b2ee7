/** Intrinsics on integers and floats. */
import { haveSameShape, scalarType, scalarWidth, type Type } from '../../ir/types';
import { unless, type Complaint } from '../report';
import { numberOf, wordOf, type Rule, type RuleRows } from './rule';

const ROUNDING = /^round\.(dynamic|tonearest|tonearestaway|downward|upward|towardzero)$/;
const EXCEPTIONS = /^fpexcept\.(ignore|maytrap|strict)$/;
const FLOAT_PREDICATE = /^([ou](eq|ne|gt|ge|lt|le)|ord|uno)$/;
const INTEGER_PREDICATE = /^(eq|ne|[us](gt|ge|lt|le))$/;

function shapeComplaint(from: Type, to: Type): Complaint {
  return unless(haveSameShape(from, to), 'must give as many elements as it takes');
}

const keepsShape: Rule = (call, [value]) => shapeComplaint(value.type, call.type);

function conversion(from: Type['kind'], to: Type['kind'], change?: 'wider' | 'narrower'): Rule {
  return ({ type }, [value]) => {
    if (scalarType(value.type).kind !== from || scalarType(type).kind !== to) {
      return `converts from ${from} to ${to}`;
    }
    const growth = scalarWidth(type) - scalarWidth(value.type);
    if (change && (change === 'wider' ? growth <= 0 : growth >= 0)) {
      return `must give a ${change} type than it takes`;
    }
    return shapeComplaint(value.type, type);
  };
}

function comparison(kind: Type['kind'], predicates: RegExp): Rule {
  return (_, [left, , predicate]) => {
    if (kind === 'float' && scalarType(left.type).kind !== kind) return 'compares floats';
    return unless(predicates.test(wordOf(predicate)), `needs a predicate for ${kind}s`);
  };
}

/** `signBits` of the integer are not available to the fraction. */
function fixedPoint(signBits: number): Rule {
  return ({ type }, [, , scale]) => {
    const most = scalarWidth(type) - signBits;
    return unless(numberOf(scale) <= most, `needs a scale of at most ${most}`);
  };
}

export const ARITHMETIC_RULES: RuleRows = {
  bswap: ({ type }) => unless(scalarWidth(type) % 16 === 0, 'needs an even number of bytes'),
  'smul.fix smul.fix.sat sdiv.fix sdiv.fix.sat': fixedPoint(1),
  'umul.fix umul.fix.sat udiv.fix udiv.fix.sat': fixedPoint(0),
  'scmp ucmp': ({ type }, [left]) =>
    unless(scalarWidth(type) >= 2, 'needs a result of at least 2 bits, for -1, 0 and 1') ??
    shapeComplaint(left.type, type),
  'lrint llrint lround llround': keepsShape,
  'is.fpclass vp.is.fpclass': (_, [, mask]) =>
    unless(numberOf(mask) < 1024, 'has only 10 classes, so its mask must be below 1024'),
  'fptrunc.round': (_, [, mode]) =>
    unless(
      ROUNDING.test(wordOf(mode)) && wordOf(mode) !== 'round.dynamic',
      'needs a fixed rounding mode, such as !"round.upward"',
    ),
  'vp.trunc': conversion('integer', 'integer', 'narrower'),
  'vp.zext vp.sext': conversion('integer', 'integer', 'wider'),
  'vp.fptoui vp.fptosi vp.lrint vp.llrint': conversion('float', 'integer'),
  'vp.uitofp vp.sitofp': conversion('integer', 'float'),
  'vp.fptrunc': conversion('float', 'float', 'narrower'),
  'vp.fpext': conversion('float', 'float', 'wider'),
  'vp.ptrtoint': conversion('pointer', 'integer'),
  'vp.inttoptr': conversion('integer', 'pointer'),
  'vp.fcmp': comparison('float', FLOAT_PREDICATE),
  'vp.icmp': comparison('integer', INTEGER_PREDICATE),
};

const scalarsOnly: Rule = ({ type }, [value]) =>
  unless(type.kind !== 'vector' && value.type.kind !== 'vector', 'does not take vectors');

const CONSTRAINED: RuleRows = {
  fcmp: comparison('float', FLOAT_PREDICATE),
  fcmps: comparison('float', FLOAT_PREDICATE),
  fpext: conversion('float', 'float', 'wider'),
  fptrunc: conversion('float', 'float', 'narrower'),
  fptosi: keepsShape,
  fptoui: keepsShape,
  sitofp: keepsShape,
  uitofp: keepsShape,
  lrint: scalarsOnly,
  llrint: scalarsOnly,
  lround: scalarsOnly,
  llround: scalarsOnly,
};

/** The `llvm.experimental.constrained` family ends in a rounding mode and an exception mode. */
export const constrainedRule: Rule = (call, args, report) => {
  const operation = call.intrinsic?.split('.').at(-1) ?? '';
  const words = args.filter(({ kind }) => kind === 'metadata').map(wordOf);
  if (!EXCEPTIONS.test(words.at(-1) ?? '')) {
    return 'must end in !"fpexcept.ignore", !"fpexcept.maytrap" or !"fpexcept.strict"';
  }
  if (words.length === 2 && !operation.startsWith('fcmp') && !ROUNDING.test(words[0])) {
    return 'needs a rounding mode, such as !"round.dynamic"';
  }
  return CONSTRAINED[operation]?.(call, args, report);
};
