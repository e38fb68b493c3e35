; A constant's record does not give its type; a record before it
; sets the type for all that follow. So constants are cheaper to
; write when sorted by type.

define void @fill(ptr %p) {
entry:
  store i64 1, ptr %p
  store i8 2, ptr %p
  store i64 3, ptr %p
  store i8 4, ptr %p
  store i8 4, ptr %p
  store i8 4, ptr %p
  ret void
}
