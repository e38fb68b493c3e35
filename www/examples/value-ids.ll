; Bitcode refers to values by number. The module's come first, and
; each function's go on from there.

@total = global i32 5

define i32 @add(i32 %a, i32 %b) {
entry:
  %sum = add i32 %a, %b
  ret i32 %sum
}

define void @bump(i32 %by) {
entry:
  %old = load i32, ptr @total
  %step = mul i32 %by, 3
  %new = call i32 @add(i32 %old, i32 %step)
  store i32 %new, ptr @total
  ret void
}

;; at ids start: No record in a bitcode file states an ID. The writer
;;   and the reader each count, and have to count alike.
;; at ids number i32 5 1: `i32 5` is a value like any other. It comes
;;   after all the globals, so that an initializer can refer to any of
;;   them.
;; at ids number @add:%sum: `%sum` is counted, but the `ret` after it is
;;   not: it has no result to refer to.
;; at ids number @bump:%by: `%by` has the ID that `%a` had. Since each
;;   function starts from the same number, a reader can load any one
;;   alone.
;; at ids end: Open the Bitcode view to see where these numbers land in
;;   the file.
