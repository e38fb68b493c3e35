; A constant's record does not give its type; a record before it
; sets the type for all that follow. So constants are cheaper to
; write when sorted by type.

define void @fill(ptr %p) {
entry:
  store i64 1, ptr %p
  store i8 2, ptr %p
  store i64 3, ptr %p
  store i8 4, ptr %p
  store i8 4, ptr %p
  store i8 4, ptr %p
  ret void
}

;; at ids start: Use-list order is switched off here, since the
;;   constants are sorted only then.
;; at ids number i8 4 1: `i8 4` is the fourth constant, and the fourth
;;   change of type. In this order each would need a record to set its
;;   type.
;; at ids count i8 4 2: `i8 4` is used most, so it will lead the
;;   constants of its type.
;; at ids sort @fill: `@fill` now needs two such records instead of
;;   four.
;; at ids end: Switch use-list order on, and the sort is gone: the
;;   predictor needs the constants in the order in which they were met.
