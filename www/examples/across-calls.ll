; Every caller of an internal function is in sight, so its
; arguments can be known.

define internal i32 @area(i32 %width, i32 %height) {
entry:
  %product = mul i32 %width, %height
  ret i32 %product
}

define i1 @main() {
entry:
  %a = call i32 @area(i32 2, i32 10)
  %b = call i32 @area(i32 5, i32 10)
  %fits = icmp ult i32 %b, 100
  ret i1 %fits
}

;; at ipsccp start: Only `@main` starts out executable. `@area` is dead
;;   until a call of it is reached.
;; at ipsccp change @area:%height: `%height` is 10 in both calls, so it
;;   stays a constant.
;; at ipsccp change @area:%width 2: `%width` differs between the calls.
;;   An argument has one state for all callers, as if it were a phi.
;; at ipsccp change @main:%b: `%b` is really 50, but all callers share
;;   one result. Telling them apart takes inlining or specialization.
;; at ipsccp end: The range was enough to decide `%fits`. Remove
;;   `internal` to see it all go.
