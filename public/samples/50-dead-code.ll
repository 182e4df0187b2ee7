; Dead code, and code that only looks dead
; Deleting one unused value frees the next. Two
; other results are unused too: see why they
; stay.
; RUN: opt -passes=dce -S %s

declare i32 @log_visit(i32)

define i32 @area(i32 %width, i32 %height, ptr %sensor) {
  %half = add i32 %width, %height
  %perimeter = mul i32 %half, 2
  %status = call i32 @log_visit(i32 %width)
  %reading = load volatile i32, ptr %sensor
  %area = mul i32 %width, %height
  ret i32 %area
}
