; undef may be any value, so the solver picks the one that helps.

define i32 @f(i1 %c) {
entry:
  br i1 %c, label %set, label %join

set:
  br label %join

join:
  %x = phi i32 [ undef, %entry ], [ 7, %set ]
  %twice = mul i32 %x, 2
  %noise = add i32 undef, undef
  %sum = add i32 %twice, %noise
  ret i32 %sum
}
