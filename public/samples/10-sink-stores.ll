; Sink, then flatten
; Both branches scale a value and store it.
; gvn-sink keeps one copy, and simplifycfg then
; replaces the branch by selects.
; RUN: opt -passes=gvn-sink,simplifycfg -S %s

define void @set_volume(i1 %muted, i32 %quiet, i32 %loud, ptr %out) {
entry:
  br i1 %muted, label %low, label %high

low:
  %a = mul nsw i32 %quiet, 3
  %a.shifted = ashr i32 %a, 2
  store i32 %a.shifted, ptr %out
  br label %done

high:
  %b = mul i32 %loud, 3
  %b.shifted = ashr i32 %b, 2
  store i32 %b.shifted, ptr %out
  br label %done

done:
  ret void
}
