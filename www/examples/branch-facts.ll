; A branch tells each of its successors something about the value it tested.

define i1 @classify(i8 %x) {
entry:
  %digit = icmp ult i8 %x, 10
  br i1 %digit, label %small, label %large

small:
  %moved = add i8 %x, 120
  %zero = icmp eq i8 %moved, 0
  ret i1 %zero

large:
  %five = icmp eq i8 %x, 5
  ret i1 %five
}
