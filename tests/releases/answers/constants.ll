; ModuleID = '<stdin>'
source_filename = "constants"

@tenth = global float 1.000000e-01
@hex = global half 3.000000e+00
@long = global x86_fp80 1.000000e-01
@third = global double f0x3FD5555555555555
@least = global float 1.401300e-45
@infinite = global double -inf
@quiet = global float +qnan
@payload = global fp128 -snan(0x12)
@old_nan = global float +nan(0x1)
@bits = global bfloat 1.007810e+00
@old_bits = global half 1.000980e+00
@pair = global ppc_fp128 f0xBC5999999999999A3FB999999999999A
@short_pair = global ppc_fp128 1.500000e+00
@byte = global b8 3
@zero = global b8 0
@bit = global b1 -1
@wide = global b128 -5
@text = global [3 x b8] c"ab\00"
@lanes = global <2 x b16> <b16 1, b16 2>
@same = global <2 x b16> splat (b16 -1)
@address = global b64 bitcast (ptr @byte to b64)
@folded = global b32 1065353216
@nulls = global <2 x ptr> splat (ptr null)
@floats = global <2 x float> splat (float 1.000000e+00)
@quads = global <2 x fp128> splat (fp128 2.000000e+00)
@ints = global <2 x i32> splat (i32 1)

define <vscale x 2 x float> @scalable() {
  ret <vscale x 2 x float> splat (float 1.000000e+00)
}
