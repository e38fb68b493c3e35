; Every caller of an internal function is in sight, so its arguments can be known.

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
