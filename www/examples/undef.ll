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

;; at sccp start: In the lattice, undef lies between unknown and the
;;   constants: it can still become any one of them.
;; ask sccp change @f:%x 2: `%x` is undef so far, and now a 7 arrives
;;   on the other edge. Is it overdefined next, or something better?
;; at sccp change @f:%x 2: `%x` is undef on one edge and 7 on the other.
;;   The undef may as well be 7, so nothing conflicts.
;; at sccp change @f:%twice: `%twice` folds, although on one path its
;;   operand was never set.
;; at sccp change @f:%noise: `%noise` waited in case its operands became
;;   something definite. No value that runs may stay unknown, so the
;;   solver resolves it and starts again.
;; at sccp end: Return `%twice` instead of `%sum`, and the function
;;   folds to 14.
