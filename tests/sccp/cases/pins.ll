; Functions whose arguments are worth pinning.

@table = constant [2 x i32] [i32 10, i32 20]

define internal i32 @twice(i32 %v) {
  %r = shl i32 %v, 1
  ret i32 %r
}

define i32 @power(i32 %base, i32 %exponent, float %scale, ptr %from) {
entry:
  %trivial = icmp eq i32 %exponent, 0
  br i1 %trivial, label %out, label %loop
loop:
  %i = phi i32 [ %exponent, %entry ], [ %left, %loop ]
  %product = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = mul i32 %product, %base
  %left = sub i32 %i, 1
  %more = icmp sgt i32 %left, 0
  br i1 %more, label %loop, label %out
out:
  %result = phi i32 [ 1, %entry ], [ %next, %loop ]
  %doubled = call i32 @twice(i32 %result)
  %half = fmul float %scale, 5.0e-01
  %whole = fptosi float %half to i32
  %first = load i32, ptr %from
  %extra = add i32 %whole, %first
  %sum = add i32 %doubled, %extra
  ret i32 %sum
}
