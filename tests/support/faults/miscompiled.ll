; simplifycfg gives %x, which may be poison, where the function gave undef.
define i8 @pick(i8 %key, i8 %x) {
entry:
  switch i8 %key, label %neither [ i8 3, label %first
                                   i8 9, label %second ]
first:
  br label %end
second:
  br label %end
neither:
  br label %end
end:
  %r = phi i8 [ %x, %first ], [ 5, %second ], [ undef, %neither ]
  ret i8 %r
}
