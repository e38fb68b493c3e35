; What branches, switches and assumes say about their operands.

@g = global i8 0

declare void @use(...)
declare void @llvm.assume(i1)

define i1 @both_sides_of_an_and(i32 %x, i1 %c) {
entry:
  %above = icmp ugt i32 %x, 3
  %below = icmp ult i32 %x, 30
  %within = select i1 %above, i1 %below, i1 false
  br i1 %within, label %join, label %other
other:
  call void (...) @use(i1 %within)
  br label %join
join:
  %y = phi i32 [ %x, %entry ], [ 10, %other ]
  %small = icmp ult i32 %y, 30
  ret i1 %small
}

define void @chained_assumes(i32 %x, i32 %y) {
  %early = icmp slt i32 %x, 0
  %a = icmp sgt i32 %x, 0
  %b = icmp slt i32 %x, 9
  %both = and i1 %a, %b
  call void @llvm.assume(i1 %both)
  %wide = sext i32 %x to i64
  %less = icmp ult i32 %y, %x
  call void @llvm.assume(i1 %less)
  %sum = add i32 %x, %y
  call void (...) @use(i1 %early, i64 %wide, i32 %sum, i1 %a)
  ret void
}

define i32 @cases(i32 %x) {
entry:
  switch i32 %x, label %out [ i32 1, label %one
                              i32 2, label %shared
                              i32 3, label %shared ]
one:
  %two = add i32 %x, 1
  ret i32 %two
shared:
  %more = add i32 %x, 1
  ret i32 %more
out:
  ret i32 0
}

define i8 @truncation(i8 %x) {
entry:
  %bit = trunc nuw i8 %x to i1
  br i1 %bit, label %set, label %clear
set:
  %zero = icmp eq i8 %x, 0
  call void (...) @use(i1 %zero)
  ret i8 1
clear:
  ret i8 %x
}

define ptr @pointers(ptr %p, float %f) {
entry:
  %slot = alloca i8
  call void @llvm.lifetime.start.p0(ptr %slot)
  %null = icmp eq ptr %p, null
  br i1 %null, label %floats, label %valid
valid:
  %next = getelementptr inbounds i8, ptr %p, i64 1
  %again = icmp eq ptr %next, null
  call void (...) @use(i1 %again)
  %same = icmp eq ptr %slot, @g
  br i1 %same, label %odd, label %floats
odd:
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret ptr %slot
floats:
  %one = fcmp oeq float %f, 1.0
  br i1 %one, label %equal, label %equal
equal:
  call void (...) @use(float %f)
  ret ptr @g
}
