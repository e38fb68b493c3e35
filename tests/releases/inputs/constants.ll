; The floats, bytes and splats of LLVM 23.
source_filename = "constants"

@tenth = global float 0.1
@hex = global half 0x1.8p1
@long = global x86_fp80 0.1
@third = global double 0.3333333333333333
@least = global float 1.0e-45
@infinite = global double -inf
@quiet = global float +qnan
@payload = global fp128 -snan(0x12)
@old_nan = global float 0x7FF8000020000000
@bits = global bfloat f0x3f81
@old_bits = global half 0xH3C01
@pair = global ppc_fp128 0.1
@short_pair = global ppc_fp128 1.5

@byte = global b8 3
@zero = global b8 0
@bit = global b1 1
@wide = global b128 -5
@text = global [3 x b8] c"ab\00"
@lanes = global <2 x b16> <b16 1, b16 2>
@same = global <2 x b16> splat (b16 -1)
@address = global b64 bitcast (ptr @byte to b64)
@folded = global b32 bitcast (float 1.0 to b32)

@nulls = global <2 x ptr> zeroinitializer
@floats = global <2 x float> <float 1.0, float 1.0>
@quads = global <2 x fp128> splat (fp128 2.0)
@ints = global <2 x i32> splat (i32 1)

define <vscale x 2 x float> @scalable() {
  ret <vscale x 2 x float> splat (float 1.0)
}
