; Every kind of global, with comdats, attributes, forward references and constants that share parts.
%pair = type { i32, ptr }
$shared = comdat any
$other = comdat any

@table = global [3 x %pair] [%pair { i32 1, ptr @late }, %pair { i32 2, ptr @late }, %pair { i32 1, ptr @late }], comdat($other)
@inner = global ptr getelementptr (%pair, ptr @table, i64 1, i32 1) #0
@ratio = global float 5.0e-01
@wide = global <2 x i16> <i16 3, i16 4>
@target = constant ptr blockaddress(@jump, %there)
@again = alias i32, ptr @late
@picked = ifunc void (), ptr @pick
@late = global i32 2

declare i32 @unwinder(...)
declare void @take(ptr byval([5 x i7]), i32 signext) nounwind

define ptr @pick() comdat($shared) personality ptr @unwinder {
  ret ptr @jump
}

define void @jump() #0 personality ptr @unwinder {
entry:
  invoke void @take(ptr byval([5 x i7]) @late, i32 signext 9) to label %there unwind label %pad
there:
  store ptr getelementptr (%pair, ptr @table, i64 1, i32 1), ptr @inner
  indirectbr ptr blockaddress(@jump, %there), [label %there]
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
}

attributes #0 = { "kind"="test" }
