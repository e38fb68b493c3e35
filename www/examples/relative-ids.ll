; An instruction names an operand by how far back it is,
; because small numbers take fewer bits.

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
