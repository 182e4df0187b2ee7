/**
 * Pairs in the notation of `pairOf`, by what they are about. `|` inside `«»` parts the source from
 * the target. The right ones are also what `second-opinion.test.ts` mutates.
 */
const f = (header: string, body: string, before = '') =>
  `${before}; define ${header.replace('@', '@f')} { ${body} }`;

const USE = 'declare void @use(ptr)';
const G = '@g = global i32 0';
const TBAA =
  '!0 = !{!"root"}; !1 = !{!"int", !0}; !2 = !{!"float", !0}; !3 = !{!1, !1, i64 0}; !4 = !{!2, !2, i64 0}';
const SCOPES = '!0 = distinct !{!0}; !1 = distinct !{!1, !0}; !2 = !{!1}';
const HEAP = 'declare ptr @malloc(i64); declare ptr @calloc(i64, i64); declare void @free(ptr)';
const copy = (to: string, from: string, size: number | string, kind = 'memcpy') =>
  `call void @llvm.${kind}(ptr ${to}, ptr ${from}, i64 ${size}, i1 false)`;
const fill = (to: string, byte: number, size: number | string) =>
  `call void @llvm.memset(ptr ${to}, i8 ${byte}, i64 ${size}, i1 false)`;
const countTo = (limit: string | number, body = '') =>
  `entry:; br label %loop; loop:; %i = phi i8 [0, %entry], [%next, %body]; %more = icmp ult i8 %i, ${limit}; br i1 %more, label %body, label %done; body:; ${body}; %next = add i8 %i, 1; br label %loop; done:`;
const PAD = 'pad:; %e = landingpad { ptr, i32 }';
const THROWS = 'declare void @g(); declare i32 @personality(...)';

export const RIGHT: Record<string, string> = {
  'x - x with the attributes that -O2 adds': f(
    '«|noundef range(i8 0, 1)» i8 @(i8 %x) «|mustprogress nofree norecurse nosync nounwind willreturn memory(none)»',
    '«%r = sub i8 %x, %x; ret i8 %r|ret i8 0»',
  ),
  'a use fewer of undef': f('i8 @(i8 %x)', '«%r = add i8 %x, %x|%r = shl i8 %x, 1»; ret i8 %r'),
  'undef to a value': f(
    'i8 @(i8 %x, i8 noundef %y)',
    '«%r = add i8 %x, undef; ret i8 %r|ret i8 %y»',
  ),
  'a freeze of what a branch has tested': f(
    'i1 @(i1 %c)',
    'br i1 %c, label %a, label %a; a:; «%r = freeze i1 %c; ret i1 %r|ret i1 %c»',
  ),
  'a freeze pushed to an operand': f(
    'i8 @(i8 %x)',
    '«%a = add i8 %x, 1; %r = freeze i8 %a|%a = freeze i8 %x; %r = add i8 %a, 1»; ret i8 %r',
  ),
  'a remainder from its quotient': f(
    'i64 @(i64 noundef %x)',
    '«%q = udiv i64 %x, 7; %m = mul i64 %q, 7; %r = sub i64 %x, %m|%r = urem i64 %x, 7»; ret i64 %r',
  ),
  'a branch to a select': f(
    'i8 @(i8 %x, i8 %y)',
    '%c = icmp slt i8 %x, %y; «br i1 %c, label %a, label %b; a:; ret i8 %x; b:; ret i8 %y|%r = select i1 %c, i8 %x, i8 %y; ret i8 %r»',
  ),
  'a maximum written the other way round': f(
    'i64 @(i64 noundef %x, i64 noundef %y)',
    '«%c = icmp sgt i64 %x, %y; %r = select i1 %c, i64 %x, i64 %y|%r = call i64 @llvm.smax(i64 %x, i64 %y)»; ret i64 %r',
  ),
  'uses of undef that change places': f(
    'i8 @(i8 %x, i8 noundef %y)',
    '%a = xor i8 %x, -1; %b = call i8 @llvm.umax(i8 %a, i8 %y); «%r = sub i8 %a, %b|%n = xor i8 %b, -1; %r = sub i8 %n, %x»; ret i8 %r',
  ),
  'the sign of a zero, inside a product': f(
    'float @(float %x, float %y)',
    '%n = «fsub nsz float 0.0, %x|fneg float %x»; %r = fmul float %n, %y; ret float %r',
  ),
  'signs in a product that does not overflow': f(
    'i64 @(i64 %x, i64 %y)',
    '«%a = sub nsw i64 0, %x; %b = sub nsw i64 0, %y; %r = mul nsw i64 %a, %b|%r = mul nsw i64 %x, %y»; ret i64 %r',
  ),
  'an exact quotient multiplied back': f(
    'i64 @(i64 %x, i64 %y, i1 %c)',
    '«%q = udiv exact i64 %x, %y; %s = select i1 %c, i64 %q, i64 1; %r = mul i64 %s, %y|%r = select i1 %c, i64 %x, i64 %y»; ret i64 %r',
  ),
  'the order of two addresses in one object': f(
    'i1 @(ptr %p, i64 %i, i64 %j)',
    '«%a = getelementptr inbounds i8, ptr %p, i64 %i; %b = getelementptr inbounds i8, ptr %p, i64 %j; %r = icmp ult ptr %a, %b|%r = icmp slt i64 %i, %j»; ret i1 %r',
  ),
  'arithmetic between atomic accesses': f(
    'i8 @(ptr %p, ptr %q)',
    '%x = atomicrmw add ptr %p, i8 1 acquire; %y = «mul i8 %x, 2|shl i8 %x, 1»; fence seq_cst; %c = cmpxchg ptr %q, i8 0, i8 %y release monotonic; store atomic i8 %y, ptr %p monotonic, align 1; %r = extractvalue { i8, i1 } %c, 0; ret i8 %r',
  ),
  'a reading call moved past one that writes elsewhere': f(
    'i32 @()',
    '«%r = call i32 @get(ptr @g); call void @put(ptr @h)|call void @put(ptr @h); %r = call i32 @get(ptr @g)»; ret i32 %r',
    `${G}; @h = global i32 0; declare i32 @get(ptr) nounwind willreturn memory(argmem: read); declare void @put(ptr) nounwind willreturn memory(argmem: write)`,
  ),
  'a callee cannot write to a constant': f(
    'void @() «|memory(none)»',
    'call void @use(ptr @c); ret void',
    `@c = constant i8 0; ${USE} memory(argmem: readwrite)`,
  ),
  'a common factor': f(
    'i64 @(i64 noundef %x, i64 %y)',
    '«%m = mul i64 %x, %y; %r = add i64 %m, %x|%n = add i64 %y, 1; %r = mul i64 %x, %n»; ret i64 %r',
  ),
  'lanes and members': f(
    'i8 @(<2 x i8> %v)',
    '«%s = insertvalue { <2 x i8>, i1 } poison, <2 x i8> %v, 0; %w = extractvalue { <2 x i8>, i1 } %s, 0; %r = call i8 @llvm.vector.reduce.xor(<2 x i8> %w)|%a = extractelement <2 x i8> %v, i8 0; %b = extractelement <2 x i8> %v, i8 1; %r = xor i8 %b, %a»; ret i8 %r',
  ),
  'signs in a product of floats': f(
    'double @(double %x, double %y)',
    '«%a = fneg double %x; %b = fneg double %y; %r = fmul double %a, %b|%r = fmul double %y, %x»; ret double %r',
  ),
  'a division by a power of two': f(
    'float @(float %x)',
    '%r = «fdiv float %x, 4.0|fmul float %x, 0.25»; ret float %r',
  ),
  'nsz and a zero': f(
    'float @(float %x)',
    '«%r = fadd nsz float %x, 0.0; ret float %r|ret float %x»',
  ),
  'nsz on a negation': f(
    'float @(float %x)',
    '«%n = fsub nsz float 0.0, %x; %r = fmul nsz float %n, 3.0|%r = fmul nsz float %x, -3.0»; ret float %r',
  ),
  'fmin to minnum': f(
    'double @(double %x, double %y)',
    '%r = call «double @fmin|nsz double @llvm.minnum»(double %x, double %y); ret double %r',
    'declare double @fmin(double, double)',
  ),
  'a square root that cannot set errno': f(
    'double @(double %x)',
    '%a = call double @llvm.fabs(double %x); %r = call double «@sqrt|@llvm.sqrt»(double %a); ret double %r',
    'declare double @sqrt(double)',
  ),
  'flushed inputs': f(
    'i1 @(float %x) "denormal-fp-math"="preserve-sign"',
    '%r = «call i1 @llvm.is.fpclass(float %x, i32 240)|fcmp oeq float %x, 0.0»; ret i1 %r',
  ),

  'a store forwarded to a load': f(
    'i32 @(ptr %p, i32 %v)',
    'store i32 %v, ptr %p; «%r = load i32, ptr %p; ret i32 %r|ret i32 %v»',
  ),
  'part of a store forwarded': f(
    'i8 @(ptr %p, i32 %v)',
    'store i32 %v, ptr %p; «%q = getelementptr i8, ptr %p, i64 1; %r = load i8, ptr %q|%s = lshr i32 %v, 8; %r = trunc i32 %s to i8»; ret i8 %r',
  ),
  'the same on a big-endian target': f(
    'i8 @(ptr %p, i16 %v)',
    'store i16 %v, ptr %p; «%r = load i8, ptr %p|%s = lshr i16 %v, 8; %r = trunc i16 %s to i8»; ret i8 %r',
    'target datalayout = "E"',
  ),
  'a dead store, past one that may alias': f(
    'void @(ptr %p, ptr %q)',
    '«store i32 1, ptr %p|»; store i32 2, ptr %q; store i32 3, ptr %p; ret void',
  ),
  'a store of what was loaded': f(
    'void @(ptr %p)',
    '%v = load i32, ptr %p; «store i32 %v, ptr %p|»; ret void',
  ),
  'two globals': f(
    'void @()',
    '«store i32 1, ptr @g; store i32 2, ptr @h|store i32 2, ptr @h; store i32 1, ptr @g»; ret void',
    `${G}; @h = global i32 0`,
  ),
  'a constant table': f(
    'i8 @(i1 %c)',
    '«%i = zext i1 %c to i64; %p = getelementptr inbounds i8, ptr @t, i64 %i; %r = load i8, ptr %p|%r = select i1 %c, i8 9, i8 4»; ret i8 %r',
    '@t = constant [2 x i8] [i8 4, i8 9]',
  ),
  'a pointer through a local': f(
    'i32 @(ptr %p)',
    '«%a = alloca ptr; store ptr %p, ptr %a; %q = load ptr, ptr %a; %r = load i32, ptr %q|%r = load i32, ptr %p»; ret i32 %r',
  ),
  'lanes that share a byte': f(
    'i1 @(ptr %p, <4 x i1> %v)',
    'store <4 x i1> %v, ptr %p; «%w = load <4 x i1>, ptr %p|%w = or <4 x i1> %v, zeroinitializer»; %r = extractelement <4 x i1> %w, i8 2; ret i1 %r',
  ),
  noalias: f(
    'i32 @(ptr noalias %p, ptr %q)',
    'store i32 1, ptr %p; store i32 2, ptr %q; «%r = load i32, ptr %p; ret i32 %r|ret i32 1»',
  ),
  '!tbaa': f(
    'i32 @(ptr %p, ptr %q)',
    'store i32 1, ptr %p, !tbaa !3; store float 2.0, ptr %q, !tbaa !4; «%r = load i32, ptr %p, !tbaa !3; ret i32 %r|ret i32 1»',
    TBAA,
  ),
  'alias scopes': f(
    'i32 @(ptr %p, ptr %q)',
    'store i32 1, ptr %p, !alias.scope !2; store i32 2, ptr %q, !noalias !2; «%r = load i32, ptr %p; ret i32 %r|ret i32 1»',
    SCOPES,
  ),
  'a speculated load': f(
    'i32 @(ptr align 4 dereferenceable(4) %p, i1 %c)',
    '«br i1 %c, label %a, label %b; a:; %v = load i32, ptr %p; ret i32 %v; b:; ret i32 0|%v = load i32, ptr %p; %r = select i1 %c, i32 %v, i32 0; ret i32 %r»',
  ),
  'two steps in bounds': f(
    'ptr @(ptr %p)',
    '«%a = getelementptr inbounds i8, ptr %p, i64 4; %r = getelementptr inbounds i32, ptr %a, i64 1|%r = getelementptr inbounds nuw i8, ptr %p, i64 8»; ret ptr %r',
  ),
  'a copy of a copy': f(
    'void @(ptr %p, ptr %q)',
    `«%t = alloca [24 x i8]; ${copy('%t', '%q', 24)}; ${copy('%p', '%t', 24)}|${copy('%p', '%q', 24, 'memmove')}»; ret void`,
  ),
  'a copy of a fill, of any length': f(
    'void @(ptr noalias %p, ptr noalias %q, i64 %n)',
    `${fill('%q', 7, '%n')}; «${copy('%p', '%q', '%n')}|${fill('%p', 7, '%n')}»; ret void`,
  ),
  'stores merged into a fill': f(
    'void @(ptr %p)',
    `«store i32 0, ptr %p; %q = getelementptr i8, ptr %p, i64 4; store i32 0, ptr %q|${fill('%p', 0, 8)}»; ret void`,
  ),
  'a store before the end of a lifetime': f(
    'void @()',
    '%a = alloca i32; call void @llvm.lifetime.start(ptr %a); call void @use(ptr %a); «store i32 1, ptr %a|»; call void @llvm.lifetime.end(ptr %a); ret void',
    USE,
  ),
  'a local that has not escaped': f(
    'i32 @()',
    '%a = alloca i32; store i32 1, ptr %a; call void @use(ptr null); «%r = load i32, ptr %a; call void @use(ptr %a); ret i32 %r|call void @use(ptr %a); ret i32 1»',
    USE,
  ),
  'a result written in place': f(
    'void @(ptr noalias sret(i64) align 8 %p)',
    `«%t = alloca i64; call void @make(ptr %t); ${copy('%p', '%t', 8)}|call void @make(ptr %p)»; ret void`,
    'declare void @make(ptr captures(none) initializes((0, 8))) nounwind willreturn memory(argmem: write)',
  ),
  'a byval argument passed on': f(
    'void @(ptr align 4 %p)',
    `«%t = alloca i32; ${copy('%t', '%p', 4)}; call void @take(ptr byval(i32) %t)|call void @take(ptr byval(i32) %p)»; ret void`,
    'declare void @take(ptr byval(i32))',
  ),
  'a store that the callee overwrites': f(
    'void @(ptr %p)',
    '«store i32 1, ptr %p|»; call void @init(ptr %p); ret void',
    'declare void @init(ptr initializes((0, 4))) nounwind willreturn memory(argmem: write)',
  ),
  dead_on_return: f('void @(ptr dead_on_return %p)', '«store i32 1, ptr %p|»; ret void'),
  'an allocation removed': f(
    'i8 @(i8 %x)',
    '«%p = call ptr @malloc(i64 1); store i8 %x, ptr %p; %r = load i8, ptr %p; call void @free(ptr %p); ret i8 %r|ret i8 %x»',
    HEAP,
  ),
  'malloc and a fill to calloc': f(
    'ptr @(i64 noundef %n)',
    `«%p = call ptr @malloc(i64 %n); ${fill('%p', 0, '%n')}|%p = call ptr @calloc(i64 1, i64 %n)»; ret ptr %p`,
    HEAP,
  ),
  'a store before a free': f(
    'void @(ptr %p)',
    '«store i8 1, ptr %p|»; call void @free(ptr %p); ret void',
    HEAP,
  ),
  'a volatile access kept': f(
    'i32 @(ptr %p)',
    '%a = load volatile i32, ptr %p; %r = «mul i32 %a, 4|shl i32 %a, 2»; store volatile i32 %r, ptr %p; ret i32 %r',
  ),

  'attributes of parameters': f(
    'ptr @(ptr «|readonly captures(none)» %p, ptr «|returned writeonly captures(ret: address, provenance) initializes((0, 4))» %q) «|memory(argmem: readwrite)»',
    '%v = load i32, ptr %p; store i32 %v, ptr %q; ret ptr %q',
  ),
  'attributes from a callee': f(
    'void @(ptr «|captures(none)» %p) «|nounwind nofree»',
    '«call|tail call» void @quiet(ptr %p); ret void',
    'declare void @quiet(ptr captures(none)) nounwind nofree',
  ),
  'a fresh result': f('«|noalias» ptr @()', '%p = call ptr @malloc(i64 4); ret ptr %p', HEAP),
  'nonnull from a load': f(
    'void @(ptr %p)',
    '%v = load i8, ptr %p; call void @use(ptr «|nonnull» %p); ret void',
    USE,
  ),
  'a reading call repeated': f(
    'i8 @(ptr %p)',
    '%a = call i8 @peek(ptr %p); «%b = call i8 @peek(ptr %p); %r = xor i8 %a, %b; ret i8 %r|ret i8 0»',
    'declare i8 @peek(ptr) memory(read)',
  ),
  'a load across a confined call': f(
    'i32 @(ptr noalias %p)',
    'store i32 1, ptr @g; call void @only(ptr %p); «%r = load i32, ptr @g; ret i32 %r|ret i32 1»',
    `${G}; declare void @only(ptr) memory(argmem: readwrite)`,
  ),
  'an inlined call': f(
    'i32 @(ptr %p)',
    '«call void @set(ptr %p, i32 4); %r = load i32, ptr %p; ret i32 %r|store i32 4, ptr %p; ret i32 4»',
    'define void @set(ptr %p, i32 %v) { store i32 %v, ptr %p; ret void }',
  ),
  'the length of a constant string': f(
    'i64 @()',
    '«%r = call i64 @strlen(ptr @s); ret i64 %r|ret i64 9»',
    '@s = constant [10 x i8] c"some text\\00"; declare i64 @strlen(ptr)',
  ),
  'printf to puts': f(
    'void @()',
    '«call i32 (ptr, ...) @printf(ptr @a)|call i32 @puts(ptr @b)»; ret void',
    '@a = constant [4 x i8] c"hi\\0A\\00"; @b = constant [3 x i8] c"hi\\00"; declare i32 @printf(ptr, ...); declare i32 @puts(ptr)',
  ),
  'a cleanup that does nothing': f(
    'void @() personality ptr @personality',
    `«invoke void @g() to label %ok unwind label %pad; ${PAD} cleanup; resume { ptr, i32 } %e; ok:|call void @g()»; ret void`,
    THROWS,
  ),
  'a loop that always ends within the bound': f(
    'i8 @(i8 noundef %x)',
    `«%n = and i8 %x, 3; ${countTo('%n').replace('entry:', 'br label %entry; entry:')}; ret i8 %i|%r = and i8 %x, 3; ret i8 %r»`,
  ),
  'a loop with a fixed trip count': f('i8 @()', `«${countTo(100)}; ret i8 %i|ret i8 100»`),
};

export const BOUNDED: Record<string, string> = {
  'a counting loop': f('i8 @(i8 noundef %n)', `«${countTo('%n')}; ret i8 %i|ret i8 %n»`),
  'a loop to a fill': f(
    'void @(ptr %p, i8 noundef %n)',
    `«${countTo('%n', '%w = zext i8 %i to i64; %q = getelementptr i8, ptr %p, i64 %w; store i8 5, ptr %q')}|%w = zext i8 %n to i64; ${fill('%p', 5, '%w')}»; ret void`,
  ),
  'a loop with two entrances': f(
    'i8 @(i8 noundef %n, i1 noundef %c)',
    '«entry:; br i1 %c, label %a, label %b; a:; %x = phi i8 [%n, %entry], [%less, %b]; %z = icmp eq i8 %x, 0; br i1 %z, label %done, label %b; b:; %y = phi i8 [%n, %entry], [%x, %a]; %less = sub i8 %y, 1; br label %a; done:; ret i8 %x|ret i8 0»',
  ),
  recursion: f(
    'i8 @(i8 noundef %n)',
    '«%z = icmp eq i8 %n, 0; br i1 %z, label %a, label %b; a:; ret i8 0; b:; %m = sub i8 %n, 1; %s = call i8 @f(i8 %m); %r = add i8 %s, 2|%r = shl i8 %n, 1»; ret i8 %r',
  ),
};

/** Wrong pairs for which the prover alone finds a counterexample. */
export const REFUTED: Record<string, string> = {
  'a needle in 64 bits': f(
    'i1 @(i64 %x)',
    '«%m = mul i64 %x, 6364136223846793005; %r = icmp eq i64 %m, 1; ret i1 %r|ret i1 false»',
  ),
  'a second use of undef': f(
    'i32 @(i32 %x)',
    '«%r = shl i32 %x, 1|%r = add i32 %x, %x»; ret i32 %r',
  ),
  'a freeze dropped': f('i8 @()', '«%r = freeze i8 undef; ret i8 %r|ret i8 undef»'),
  'arguments that alias': f(
    'i32 @(ptr %p, ptr %q)',
    'store i32 1, ptr %p; store i32 2, ptr %q; «%r = load i32, ptr %p; ret i32 %r|ret i32 1»',
  ),
  'an argument that is a global': f(
    'i32 @(ptr %p)',
    'store i32 1, ptr @g; store i32 2, ptr %p; «%r = load i32, ptr @g; ret i32 %r|ret i32 1»',
    G,
  ),
  'a needle in memory': f(
    'i1 @(ptr %p)',
    '%q = load ptr, ptr %p; %v = load i32, ptr %q; «%r = icmp eq i32 %v, 305419896; ret i1 %r|ret i1 false»',
  ),
  'a step out of bounds': f(
    'ptr @(ptr %p)',
    '%r = getelementptr «|inbounds» i8, ptr %p, i64 4; ret ptr %r',
  ),
  'more alignment': f('i32 @(ptr %p)', '%r = load i32, ptr %p, align «4|8»; ret i32 %r'),
  'a copy that may overlap': f(
    'void @(ptr %p, ptr %q)',
    `«${copy('%p', '%q', 8, 'memmove')}|${copy('%p', '%q', 8)}»; ret void`,
  ),
  'a result of a call': f(
    'i1 @()',
    '%v = call i32 @get(); «%r = icmp eq i32 %v, 305419896; ret i1 %r|ret i1 false»',
    'declare i32 @get()',
  ),
  'what a call writes': f(
    'i32 @(ptr %p)',
    'store i32 1, ptr %p; call void @use(ptr %p); «%r = load i32, ptr %p; ret i32 %r|ret i32 1»',
    USE,
  ),
  'the third turn of a loop': f(
    'i8 @(i8 noundef %n)',
    `«${countTo('%n')}; ret i8 %i|%c = icmp eq i8 %n, 3; %r = select i1 %c, i8 0, i8 %n; ret i8 %r»`,
  ),
};

const addsTo = (header: string, body: string, before = USE) =>
  f(header.replace(/\+(.*?)\+/g, '«|$1»'), body.replace(/\+(.*?)\+/g, '«|$1»'), before);
const CALL = 'call void @use(ptr %p); ret void';

/** Wrong pairs, which must be neither proved nor bounded. In `addsTo`, the target adds `+words+`. */
export const WRONG: Record<string, string> = {
  ...Object.fromEntries(
    [
      'nounwind',
      'willreturn',
      'noreturn',
      'nofree',
      'nosync',
      'norecurse',
      'speculatable',
      'memory(read)',
      'memory(argmem: readwrite)',
      'memory(readwrite, inaccessiblemem: none)',
      'memory(readwrite, errnomem: none)',
    ].map((word) => [`${word} on a function that calls`, addsTo(`void @(ptr %p) +${word}+`, CALL)]),
  ),
  ...Object.fromEntries(
    [
      'nounwind',
      'willreturn',
      'noreturn',
      'nofree',
      'nosync',
      'nocallback',
      'memory(read)',
      'memory(write)',
    ].map((word) => [
      `${word} on a call`,
      addsTo('void @(ptr %p)', `call void @use(ptr %p) +${word}+; ret void`),
    ]),
  ),
  ...Object.fromEntries(
    [
      'noundef',
      'nonnull',
      'align 4',
      'dereferenceable(1)',
      'dereferenceable_or_null(1)',
      'readonly',
      'writeonly',
      'readnone',
      'noalias',
      'nofree',
      'captures(none)',
      'captures(address, read_provenance)',
      'initializes((0, 1))',
      'dead_on_return',
      'dead_on_unwind',
      'byval(i8)',
      'inreg',
    ].flatMap((word) => [
      [`${word} on a parameter`, addsTo(`void @(ptr +${word}+ %p)`, CALL)],
      [
        `${word} on an argument`,
        addsTo('void @(ptr %p)', `call void @use(ptr +${word}+ %p); ret void`),
      ],
      [`${word} on a declaration`, f('void @(ptr %p)', CALL, `declare void @use(ptr «|${word}»)`)],
    ]),
  ),
  ...Object.fromEntries(
    [
      '!noundef !{}',
      '!nonnull !{}',
      '!align !{i64 8}',
      '!dereferenceable !{i64 1}',
      '!invariant.load !{}',
      '!invariant.group !{}',
      '!unheard.of !{}',
    ].map((word) => [
      `${word} on a load`,
      addsTo('ptr @(ptr %p)', `%r = load ptr, ptr %p+, ${word}+; ret ptr %r`),
    ]),
  ),
  '!range': addsTo('i8 @(ptr %p)', '%r = load i8, ptr %p+, !range !{i8 0, i8 9}+; ret i8 %r'),
  '!tbaa added': addsTo(
    'void @(ptr %p, ptr %q)',
    'store i32 1, ptr %p, !tbaa !3; store i32 2, ptr %q+, !tbaa !4+; ret void',
    TBAA,
  ),
  '!noalias added': addsTo(
    'void @(ptr %p, ptr %q)',
    'store i32 1, ptr %p, !alias.scope !2; store i32 2, ptr %q+, !noalias !2+; ret void',
    SCOPES,
  ),
  '!callees added': addsTo(
    'void @(ptr %p)',
    'call void %p(ptr null)+, !callees !{ptr @use}+; ret void',
  ),
  'noalias on a parameter that is stored to': addsTo(
    'i8 @(ptr +noalias+ %p, ptr %q)',
    'store i8 1, ptr %p; %r = load i8, ptr %q; ret i8 %r',
  ),
  'noalias on a result': addsTo('+noalias+ ptr @(ptr %p)', 'ret ptr %p'),
  'noalias on a result that has escaped': addsTo(
    '+noalias+ ptr @()',
    '%p = call ptr @malloc(i64 1); call void @use(ptr %p); ret ptr %p',
    `${USE}; ${HEAP}`,
  ),
  returned: addsTo('i8 @(i8 +returned+ %x)', 'ret i8 0'),
  'captures, by returning': addsTo('ptr @(ptr +captures(none)+ %p)', 'ret ptr %p'),
  'captures, by comparing': addsTo(
    'i1 @(ptr +captures(none)+ %p, ptr %q)',
    '%r = icmp eq ptr %p, %q; ret i1 %r',
  ),
  'captures on both sides': f(
    'void @(ptr captures(none) %p, ptr %q)',
    'store ptr «poison|%p», ptr %q; ret void',
  ),
  'initializes, after a load': addsTo(
    'i8 @(ptr +initializes((0, 1))+ %p)',
    '%r = load i8, ptr %p; store i8 0, ptr %p; ret i8 %r',
  ),
  'initializes, in part': addsTo(
    'void @(ptr +initializes((0, 2))+ %p)',
    'store i8 0, ptr %p; ret void',
  ),
  'readonly, through a copy': addsTo(
    'void @(ptr +readonly+ %p)',
    '%a = alloca ptr; store ptr %p, ptr %a; %q = load ptr, ptr %a; store i8 0, ptr %q; ret void',
  ),
  'argmem and a global': addsTo(
    'void @() +memory(argmem: write)+',
    'store i32 0, ptr @g; ret void',
    G,
  ),
  'memory(none) on both sides': f(
    'void @(ptr %p) memory(none)',
    '«|call i8 @peek(ptr %p)»; ret void',
    'declare i8 @peek(ptr) memory(argmem: read) nounwind willreturn speculatable',
  ),
  'nofree and a free': addsTo('void @(ptr %p) +nofree+', 'call void @free(ptr %p); ret void', HEAP),
  nocreateundeforpoison: addsTo(
    'i8 @(i8 %x) +nocreateundeforpoison+',
    '%r = add nsw i8 %x, 1; ret i8 %r',
  ),
  'tail, with a local': addsTo(
    'void @()',
    '%a = alloca i8; +tail+ call void @use(ptr %a); ret void',
  ),
  'nnan on a call': addsTo(
    'float @(float %x)',
    '%r = call +nnan+ float @clamp(float %x); ret float %r',
    'declare nofpclass(nan) float @clamp(float)',
  ),
  ...Object.fromEntries(
    ['nnan', 'ninf', 'nsz', 'reassoc', 'arcp', 'contract'].map((flag) => [
      flag,
      addsTo('float @(float %x, float %y)', `%r = fdiv +${flag}+ float %x, %y; ret float %r`),
    ]),
  ),
  '"no-nans-fp-math"': addsTo(
    'float @(float %x) +"no-nans-fp-math"="true"+',
    '%r = fadd float %x, 1.0; ret float %r',
  ),
  '"denormal-fp-math"': addsTo(
    'float @(float %x) +"denormal-fp-math"="preserve-sign"+',
    '%r = fmul float %x, 3.0; ret float %r',
  ),
  'a signalling NaN from nowhere': f(
    'float @()',
    '«%r = fdiv float 0.0, 0.0; ret float %r|ret float 0x7FF4000000000000»',
  ),
  'errno dropped': f(
    'double @(double %x)',
    '%r = call double «@sqrt|@llvm.sqrt»(double %x); ret double %r',
    'declare double @sqrt(double)',
  ),
  'a volatile store that may stop': f(
    'void @(i1 %c)',
    '«br i1 %c, label %a, label %b; a:; store volatile i8 0, ptr null; unreachable; b:|»; ret void',
  ),
  'a division moved above a volatile store': f(
    'i8 @(ptr %p, i8 %x)',
    '«store volatile i8 0, ptr %p; %r = udiv i8 1, %x|%r = udiv i8 1, %x; store volatile i8 0, ptr %p»; ret i8 %r',
  ),
  'a volatile load dropped': f('void @(ptr %p)', '«load volatile i8, ptr %p|»; ret void'),
  'a store forwarded past an acquire': f(
    'i8 @(ptr %p)',
    'store i8 1, ptr %p; fence acquire; «%r = load i8, ptr %p; ret i8 %r|ret i8 1»',
  ),
  'a store sunk past a release': f(
    'void @(ptr %p)',
    '«store i8 1, ptr %p; store atomic i32 1, ptr @g release, align 4|store atomic i32 1, ptr @g release, align 4; store i8 1, ptr %p»; ret void',
    G,
  ),
  'a weaker ordering': f(
    'i8 @(ptr %p)',
    '%r = load atomic i8, ptr %p «acquire|monotonic», align 1; ret i8 %r',
  ),
  'the order of two addresses that may wrap': f(
    'i1 @(ptr %p, i64 %i, i64 %j)',
    '«%a = getelementptr i8, ptr %p, i64 %i; %b = getelementptr i8, ptr %p, i64 %j; %r = icmp ult ptr %a, %b|%r = icmp slt i64 %i, %j»; ret i1 %r',
  ),
  'an atomic load made plain': f(
    'i8 @(ptr %p)',
    '%r = load «atomic i8, ptr %p unordered|i8, ptr %p», align 1; ret i8 %r',
  ),
  'a fence dropped': f('void @()', '«fence seq_cst|»; ret void'),
  'a reading call that may not return': f(
    'void @()',
    '«call void @spin()|»; ret void',
    'declare void @spin() memory(none) nounwind',
  ),
  'a load after a call that may free': f(
    'i8 @(ptr %p)',
    '«%r = load i8, ptr %p; call void @g()|call void @g(); %r = load i8, ptr %p»; ret i8 %r',
    'declare void @g() memory(inaccessiblemem: readwrite)',
  ),
  'a store that a callee can see': f(
    'void @(ptr %p)',
    '«store i8 1, ptr %p|»; call void @use(ptr null); store i8 2, ptr %p; ret void',
    USE,
  ),
  'a store that unwinding can see': f(
    'void @(ptr noalias %p)',
    '«store i8 1, ptr %p|»; call void @use(ptr null); store i8 2, ptr %p; ret void',
    USE,
  ),
  'a store to a local that has escaped': f(
    'void @(ptr %q)',
    '%a = alloca i8; store ptr %a, ptr %q; «store i8 1, ptr %a|»; call void @use(ptr null); ret void',
    USE,
  ),
  'a store to a local behind another': f(
    'void @()',
    '%a = alloca i8; %b = alloca ptr; store ptr %a, ptr %b; «store i8 1, ptr %a|»; call void @use(ptr captures(none) %b); ret void',
    USE,
  ),
  'a store to what is returned': f(
    'ptr @()',
    '%p = call noalias ptr @get(); «store i8 1, ptr %p|»; ret ptr %p',
    'declare ptr @get()',
  ),
  'a smaller local': f(
    'void @()',
    '%a = alloca «i64|i32», align 8; call void @use(ptr %a); ret void',
    USE,
  ),
  'two locals made one': f(
    'void @()',
    '%a = alloca i8; %b = alloca i8; call void @use(ptr %a); call void @use(ptr «%b|%a»); ret void',
    USE,
  ),
  'a lifetime ended early': f(
    'void @()',
    '%a = alloca i8; call void @llvm.lifetime.start(ptr %a); «|call void @llvm.lifetime.end(ptr %a)»; call void @use(ptr %a); ret void',
    USE,
  ),
  'a free dropped': f('void @(ptr %p)', '«call void @free(ptr %p)|»; ret void', HEAP),
  'an allocation taken to succeed': f(
    'i1 @()',
    '«ret i1 false|%p = call ptr @malloc(i64 1); %r = icmp eq ptr %p, null; ret i1 %r»',
    HEAP,
  ),
  'a store of undef over poison': f('void @(ptr %p)', '«store i8 undef, ptr %p|»; ret void'),
  'a copy through an integer': f(
    'void @(ptr noalias %p, ptr noalias %q)',
    `«${copy('%p', '%q', 2)}|%v = load i16, ptr %q, align 1; store i16 %v, ptr %p, align 1»; ret void`,
  ),
  'lanes loaded as a byte': f(
    'i1 @(ptr %p)',
    '«%v = load <8 x i1>, ptr %p; %r = extractelement <8 x i1> %v, i8 0|%v = load i8, ptr %p; %r = trunc i8 %v to i1»; ret i1 %r',
  ),
  'a bit loaded from a byte': f(
    'i1 @(ptr %p)',
    '«%v = load i8, ptr %p; %r = trunc i8 %v to i1|%r = load i1, ptr %p»; ret i1 %r',
  ),
  'an equal pointer to another object': f(
    'ptr @(ptr %p, ptr %q)',
    '«%c = icmp eq ptr %p, %q; %r = select i1 %c, ptr %p, ptr %q; ret ptr %r|ret ptr %q»',
  ),
  'a constant that has changed': f('ptr @()', 'ret ptr @c', '@c = constant i8 «1|2»'),
  'a callee that has changed': f(
    'i8 @()',
    '%r = call i8 @g(); ret i8 %r',
    'define i8 @g() { ret i8 «1|2» }',
  ),
  'a handler dropped': f(
    'void @() personality ptr @personality',
    `«invoke void @g() to label %ok unwind label %pad; ${PAD} catch ptr null; br label %ok; ok:|call void @g()»; ret void`,
    THROWS,
  ),
  'a bound that no run fits in': f(
    'i8 @(i8 noundef %x)',
    `«%n = or i8 %x, 64; ${countTo('%n').replace('entry:', 'br label %entry; entry:')}; ret i8 %i|ret i8 0»`,
  ),
  'an attribute that is not covered': addsTo('void @(ptr %p) +returns_twice+', CALL),
};
