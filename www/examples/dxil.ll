; DXIL is the bitcode of LLVM 3.7, which has typed pointers. Its
; enumerator adds their types, and every later type's ID moves.

target triple = "dxil-pc-shadermodel6.0-library"

@gain = global float 2.0

define float @amplify(float %sample) {
entry:
  %gain = load float, ptr @gain
  %louder = fmul float %sample, %gain
  %biased = fadd float %louder, 5.0e-01
  ret float %biased
}

;; at ids start: The comparison shows each ID under both enumerators,
;;   and the rule that moved it.
;; at ids type i8: `i8` is nowhere in the module, but DXIL starts every
;;   type table with a pointer to it.
;; at ids type ptr: `ptr` is type 0 for LLVM 22, and type 2 here.
;; at ids type metadata: `metadata` is now four places later than in
;;   LLVM 22: a typed pointer has been added for `@amplify`, and one for
;;   `@gain`.
;; at ids end: The types have moved, but every value has the same ID
;;   under both.
