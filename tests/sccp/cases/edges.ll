; Dead blocks and edges, and the phis, weights and names that they touch.

@resume = global ptr blockaddress(@addressed, %dead)

declare void @use(...)

define i32 @pruned_switch(i32 range(i32 1, 4) %x) {
entry:
  switch i32 %x, label %other [ i32 0, label %join
                                i32 1, label %one
                                i32 7, label %other
                                i32 2, label %two
                                i32 3, label %join ], !prof !0
one:
  br label %join
other:
  br label %join
two:
  br label %join
join:
  %r = phi i32 [ 9, %other ], [ 1, %one ], [ 0, %entry ], [ 2, %two ], [ 0, %entry ]
  ret i32 %r
}

; The new block's name is taken, and its number counts the clashes of the copies' names too.
define void @name_clash(i32 range(i32 0, 2) %0, i32 %1) {
entry:
  %small = icmp ult i32 %1, 5
  br i1 %small, label %choose, label %default.unreachable
choose:
  switch i32 %0, label %default.unreachable [ i32 0, label %zero
                                              i32 1, label %one ]
zero:
  call void (...) @use(i32 %0, i32 %1)
  ret void
one:
  call void (...) @use(i32 %0)
  ret void
default.unreachable:
  unreachable
}

define i32 @addressed(i32 %x) {
entry:
  indirectbr ptr blockaddress(@addressed, %live), [ label %dead, label %live, label %live ]
dead:
  %y = add i32 %x, 1
  br label %live
live:
  %r = phi i32 [ %y, %dead ], [ %x, %entry ], [ %x, %entry ]
  ret i32 %r
}

define i32 @on_undef(i32 %x) {
entry:
  br i1 undef, label %loop, label %out
loop:
  %self = phi i32 [ %x, %entry ], [ %self, %loop ]
  br label %loop, !llvm.loop !1
out:
  ret i32 0
}

!0 = !{!"branch_weights", !"expected", i32 1, i32 2, i32 3, i32 4, i32 5, i32 6}
!1 = distinct !{!1}
