/** Logic works on each bit alone, so it can be done before a cast, in the narrower type. */
import { is } from '../../../core/ir/instruction';
import { scalarType } from '../../../core/ir/types';
import { why } from '../../reason';
import { combine, needing, rules, type Combines } from '../combine';

const LOGIC_OF_RESIZED = rules(
  `
  for $op in logic:
    {x >>u S} $op {zext(c)} = zext((x <s 0) $op c)
      if S == (width(x) - 1) and c is an integer comparison
    {zext(x)} $op K = zext(x $op trunc(K to x))          if trunc(K to x) is nuw
    {sext(x)} $op K = sext(x $op trunc(K to x))          if trunc(K to x) is nsw
    {zext[nneg](x)} $op K = sext(x $op trunc(K to x))    if trunc(K to x) is nsw
    a@trunc(x) $op b@trunc(y) = trunc(x $op y)           if either a or b has one use
  for ($op $same) in (& &) (| |[disjoint?]) (^ ^):
    for $ext in zext sext:
      a@$ext(x) $op b@$ext(y) = $ext(x $same y)          if either a or b has one use
      {$ext(x)} $op[in order] {$ext(y)} = $ext(x $same $ext(y to x))
      {$ext(x)} $op[in order] {$ext(y)} = $ext($ext(x to y) $same y)
`,
  { phrases: { 'is an integer comparison': { test: (value) => is(value, 'icmp') } } },
);

const LOGIC_OF_BITCASTS = combine(['and', 'or', 'xor'], (inst, cx) => {
  const { left, right, opcode, type } = inst;
  if (!is(left, 'bitcast') || !is(right, 'bitcast') || !(left.hasOneUse || right.hasOneUse))
    return false;
  const [x, y] = [left.value, right.value];
  if (x.type !== y.type || scalarType(x.type).kind !== 'integer') return false;
  return cx.replace(inst, why`Moved ${inst} before the bitcasts of ${x} and ${y}`, (builder) =>
    builder.cast('bitcast', builder.binary(opcode, x, y), type),
  );
});

export const LOGIC_OF_CASTS: Combines = [LOGIC_OF_RESIZED, needing(['bitcast'], LOGIC_OF_BITCASTS)];

/** The low bits of these operations need only the low bits of their operands. */
export const NARROW_UNDER_MASK = rules(`
  for $op in + * | ^:
    {{zext(x)} $op C1} & C2 = zext((x $op trunc(C1 to x)) & trunc(C2 to x))   if trunc(C2 to x) is nuw
  {C1 - {zext(x)}} & C2 = zext((trunc(C1 to x) - x) & trunc(C2 to x))         if trunc(C2 to x) is nuw
  for $op in + - * | ^:
    {{zext(x)} $op[in order] y} & C = zext(x $op trunc(y to x))     if C == ~(-1 << width(x))
    {y $op[in order] {zext(x)}} & C = zext(trunc(y to x) $op x)     if C == ~(-1 << width(x))
`);

export const NARROW_UNDER_OWN_MASK = rules(`
  // The shift puts the sign bit of x where an extension would copy it.
  {zext(x) << S} & MIN = sext(x to it) & MIN        if S == (width(it) - width(x))

  for $op in + *:
    {z $op K} & z@zext(x) = zext((x $op trunc(K to x)) & x)
      if z has two uses and it is as good at the width of x
  {K - z} & z@zext(x) = zext((trunc(K to x) - x) & x)
    if z has two uses and it is as good at the width of x
  for $op in << >>u:
    {z $op K} & z@zext(x) = zext((x $op trunc(K to x)) & x)
      if K <u width(x) and z has two uses and it is as good at the width of x
`);
