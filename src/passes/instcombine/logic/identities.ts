/** Identities of Boolean algebra, which hold bit by bit. Each leaves fewer operations, or fewer uses. */
import { rules } from '../combine';
import { areOppositeTests } from '../shared/inversion';

/** The ways to spell "exactly one of the two", and its opposite. */
export const SPELLINGS_OF_XOR = rules(`
  (a | b) & ~(a & b) = a ^ b
  p@(a | ~b) & q@(~a | b) = ~(a ^ b)      if either p or q has one use

  p@(a & b) | q@~(a | b) = ~(a ^ b)       if either p or q has one use
  p@(a ^ b) | q@~(a | b) = ~(a & b)       if either p or q has one use
  (a & ~b) | (~a & b) = a ^ b

  (a & b) ^ (a | b) = a ^ b
  (a | ~b) ^ (~a | b) = a ^ b
  (a & ~b) ^ (~a & b) = a ^ b
  p@(a | b) ^ q@~(a & b) = ~(a ^ b)       if either p or q has one use
`);

export const OPPOSITE_CONDITIONS = rules(
  '(a &[in order] b) |[in order] (c & d) = a ^ d    if a is the opposite of c and b is the opposite of d',
  {
    phrases: {
      'is the opposite of': {
        meaning: 'v == ~w',
        test: (a, _, b) => areOppositeTests(a, b),
        hasObject: true,
      },
    },
  },
);

export const THREE_VARIABLES = rules(`
  // Both sides exclude a, so it is factored out.
  (~(a | b) & c) |[in order] {{~(a | c)} & b} = (b ^ c) & ~a
  (~(a & b) | c) &[in order] {{~(a & c)} | b} = ~((b ^ c) & a)
  for ($or $and) in (| &) (& |):
    (~(a $or b) $and c) $or {~{a $or c}} = ~((b $and c) $or a)
  {~p@(a | b) & c} | {~q@(c | (a ^ b))} = ~(p & q)

  // Without a, it is left to b and c to agree.
  for $all in ((a|b)|c) ((b|c)|a) ((a|c)|b):
    {(b & c) & ~a} | {~$all} = ~((b ^ c) | a)
    {(c & ~a) & b} | {~$all} = ~((b ^ c) | a)
  for $all in ((a&b)&c) ((b&c)&a) ((a&c)&b):
    {(b | c) | n@~a} & {~$all} = (b ^ c) | n
    {(c | n@~a) | b} & {~$all} = (b ^ c) | n
  for ($or $and) in (| &) (& |):
    {(b $and c) $and n@~a} $or {~{a $or b}} = (c $or ~b) $and n
    {(c $and n@~a) $and b} $or {~{a $or b}} = (c $or ~b) $and n
    {(b $and n@~a) $and c} $or {~{a $or b}} = (c $or ~b) $and n
`);

export const AND_OF_XOR = rules(`
  a & ~(a ^ b) = a & b
  p@(a ^ b) & {(b ^ c) ^ a} = p & ~c
  p@(a ^ b) & ((b ^ c) ^ a) = p & inverted(c)      if c is free to invert
  (a | b) & (~a ^ b) = a & b
  (a | b) & ~(a ^ b) = a & b
  (~a | b) & (a ^ b) = ~a & b
`);

export const OR_OF_XOR = rules(`
  p@(a ^ b) | ((b ^ c) ^ a) = p | c
  // Where a is set the result is too, and elsewhere a ^ b is b.
  p@(a | c) | (a ^ b) = p | b
  (a & b) | (a ^[in order] b) = a | b
  for $one in a b:
    p@(~$one) | q@(a ^[in order] b) = ~(a & b)      if either p or q has one use
    {~$one | c} | {a ^[in order] b} = ~(a & b) | c
  p@(~t@(a & c)) | q@(a ^ b) = ~(t & b)     if either p or q has one use
  ((a & b) ^ a) | ((a & b) ^ b) = a ^ b
`);

export const XOR_OF_LOGIC = rules(`
  {x | y} ^ y = x & ~y
  // With a constant, (x & K) ^ K is the canonical form.
  {x & y} ^ y = ~x & y                    if y is not a constant
  {a ^ b} ^ {a | c} = (~a & c) ^ b
  (a & b) ^[in order] (a ^ b) = a | b
  (a ^ b) ^[in order] (a & b) = a | b
  (a & ~b) ^ ~a = ~(a & b)
  (~a & b) ^ a = a | b
  {~a | b} ^ a = ~(a & b)
  {a | b} ^[in order] {a | c} = (b ^ c) & n     where n = ~a
  {a && b} ^ {a || c} = a ? ~b : c
  {b && a} ^ {a || c} = a ? ~b : c
  {a && b} ^ {c || a} = a ? ~b : c
  {b && a} ^ {c || a} = frozen(a) ? ~b : c
`);
