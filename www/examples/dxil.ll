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
