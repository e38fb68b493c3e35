; Loops, a switch, a mask, constants of several types and counts, and use-lists that are out of order.
define i32 @sum(i32 %n, float %scale) {
entry:
  %half = fmul float %scale, 5.0e-01
  %bias = add i32 %n, 40
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %more ], [ %next, %loop ]
  %next = add i32 %i, 7
  %twice = mul i32 %next, 7
  %thrice = xor i32 %n, 7
  switch i32 %twice, label %more [ i32 21, label %loop
                                   i32 35, label %done ]
more:
  %stop = icmp sgt i32 %next, %n
  br i1 %stop, label %done, label %loop
done:
  ret i32 %thrice
  uselistorder i32 %n, { 2, 0, 1 }
  uselistorder i32 %next, { 1, 0, 3, 2 }
}

define <2 x i8> @swap(<2 x i8> %v) {
  %first = call i32 @helper(i64 1)
  %second = call i32 @helper(i64 2)
  %both = shufflevector <2 x i8> %v, <2 x i8> %v, <2 x i32> <i32 3, i32 0>
  ret <2 x i8> %both
}

declare i32 @helper(i64)
