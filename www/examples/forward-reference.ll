; Passes walk a value's uses in the order of its use-list, so that
; order can change the code they make. Here a reader would not
; rebuild it without help.

define i32 @sum(i32 %n) {
entry:
  br label %loop

exit:
  %last = mul i32 %next, 2
  ret i32 %last

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  store i32 %next, ptr @latest
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
}

define i32 @peek() {
entry:
  %seen = load i32, ptr @latest
  store i32 0, ptr @latest
  ret i32 %seen
}

@latest = global i32 0
