; An instruction names an operand by how far back it is, because
; small numbers take fewer bits.

define i32 @f(i32 %a, i32 %b) {
entry:
  %sum = add i32 %a, %b
  br label %loop

loop:
  %x = phi i32 [ %sum, %entry ], [ %square, %loop ]
  %square = mul i32 %x, %x
  %small = icmp ult i32 %square, %a
  br i1 %small, label %loop, label %exit

exit:
  ret i32 %square
}

;; at bitcode start: The file opens with tables that every module has.
;;   Press Next note to skip to the instructions.
;; at bitcode record @f:%sum: `%sum` will be value 3, so `%a`, which is
;;   value 1, is written as 2. The record has no field for its own ID: a
;;   reader counts.
;; at bitcode record @f:%x: `%square` comes later, so its distance is
;;   negative. Phis often refer forward, and are the one instruction
;;   whose operands are written with a sign.
;; at bitcode record @f:%square: `%x` is the value just before, so both
;;   operands are 1. They would still be 1 in a function of a million
;;   values.
