; Arguments, results and globals across calls.

@cell = global i32 0
@counter = internal global i32 0
@ratio = internal global float 5.0e-01
@anything = internal global i32 undef

declare void @use(...)

define internal noundef i32 @same(i32 returned %x) {
  ret i32 %x
}

define internal void @clear(ptr %p) memory(argmem: write) {
  store i32 0, ptr %p
  ret void
}

define internal ptr @offset(ptr %p, i32 range(i32 0, 6) %by) {
  %q = getelementptr inbounds i8, ptr %p, i32 %by
  ret ptr %q
}

define internal { i32, float } @pair() {
  ret { i32, float } { i32 1, float 2.0 }
}

define internal i32 @copied(ptr byval(i32) %p) {
  store i32 1, ptr %p
  ret i32 1
}

define internal i32 @inner() {
  call void (...) @use()
  ret i32 4
}

define internal i32 @outer() {
  %r = musttail call i32 @inner()
  ret i32 %r
}

define internal i32 @countdown(i32 %n) {
entry:
  %stop = icmp eq i32 %n, 0
  br i1 %stop, label %out, label %again
again:
  %less = sub i32 %n, 1
  %r = call i32 @countdown(i32 %less)
  ret i32 %r
out:
  ret i32 7
}

define i32 @main() {
  %slot = alloca [8 x i8]
  %a = call noundef i32 @same(i32 returned 3)
  call void @clear(ptr @cell) memory(argmem: write)
  %p = call ptr @offset(ptr %slot, i32 2)
  %q = call ptr @offset(ptr %slot, i32 4)
  %both = call { i32, float } @pair()
  %b = call i32 @copied(ptr byval(i32) @cell)
  %c = call i32 @outer()
  %d = call i32 @countdown(i32 50)
  store i32 2, ptr @counter
  %count = load i32, ptr @counter
  %few = icmp ult i32 %count, 3
  store float 5.0e-01, ptr @ratio
  %ratio = load float, ptr @ratio
  %any = load i32, ptr @anything
  call void (...) @use(i32 %a, ptr %p, ptr %q, { i32, float } %both, i32 %b, i32 %c, i1 %few, float %ratio, i32 %any)
  ret i32 %d
}
