; Something for every view: a loop, a call, metadata that two functions share, a forward reference, boolean phis.
target triple = "powerpc64le-unknown-linux-gnu"

@limit = internal global i32 10

declare i1 @ready(i32)

define internal i32 @count(i32 %step) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i32 %i, %step, !note !0
  %bound = load i32, ptr @limit
  %more = icmp ult i32 %next, %bound
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

define i1 @_ZN4demo5checkEbi(i1 %flag, i32 %n) {
entry:
  %total = call i32 @count(i32 2), !note !0
  %small = icmp slt i32 %total, %n
  br i1 %flag, label %ask, label %join
ask:
  %answer = call i1 @ready(i32 %total), !note !1
  br label %join
join:
  %kept = phi i1 [ true, %entry ], [ %answer, %ask ]
  %mixed = phi i1 [ %small, %entry ], [ %flag, %ask ]
  br label %last
last:
  %echo = phi i1 [ %mixed, %join ]
  call void @"caf\C3\A9"(i1 %echo)
  ret i1 %kept
}

define void @"café"(i1 %b) { ; é😀
  ret void
}

!0 = !{!"shared", !2}
!1 = distinct !{!2, i32 7}
!2 = !{!"leaf"}
