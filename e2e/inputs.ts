/** Two stores that gvn-sink merges, in a diamond that simplifycfg then flattens. */
export const DIAMOND = `define void @paint(i1 %warm, i32 %red, i32 %blue, ptr %pixel) {
entry:
  br i1 %warm, label %hot, label %cold
hot:
  %r = shl i32 %red, 8
  store i32 %r, ptr %pixel
  br label %end
cold:
  %b = shl i32 %blue, 8
  store i32 %b, ptr %pixel
  br label %end
end:
  ret void
}
`;

export const BOTH_PASSES = { source: DIAMOND, pipeline: 'gvn-sink,simplifycfg' };

/** `instsimplify` makes it return `%x`, which the prover cannot show without its solver. */
export const NEEDS_Z3 = `define i32 @f(i32 %x, i32 %y) {
  %a = add i32 %x, 0
  %o = or i32 %a, %y
  %r = and i32 %o, %x
  ret i32 %r
}
`;
