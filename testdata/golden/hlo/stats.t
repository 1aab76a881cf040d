A loop that counts to a constant multiplies its body's work. Parameters and constants are not among
the live bytes.

  $ cat > loop.hlo <<EOF
  > more {
  >   state = (s32[], f32[2,4]) parameter(0)
  >   turn = s32[] get-tuple-element(state), index=0
  >   end = s32[] constant(5)
  >   ROOT less = pred[] compare(turn, end), direction=LT
  > }
  > step {
  >   state = (s32[], f32[2,4]) parameter(0)
  >   turn = s32[] get-tuple-element(state), index=0
  >   x = f32[2,4] get-tuple-element(state), index=1
  >   one = s32[] constant(1)
  >   next = s32[] add(turn, one)
  >   w = f32[4,4] constant({ {1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1} })
  >   y = f32[2,4] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  >   ROOT all = tuple(next, y)
  > }
  > ENTRY main {
  >   image = f32[2,3,6] parameter(0)
  >   kernel = f32[3,3,4] parameter(1)
  >   features = f32[2,1,4] convolution(image, kernel), window={size=3}, dim_labels=b0f_0io->b0f, feature_group_count=2
  >   x = f32[2,4] reshape(features)
  >   zero = s32[] constant(0)
  >   start = tuple(zero, x)
  >   ROOT last = while(start), condition=more, body=step
  > }
  > EOF
  $ tfprep hlo stats loop.hlo
  computations: 3
  instructions: 19
  multiply-adds: 232
  weight bytes: 76
  peak live bytes: 68
  
         4 constant
         4 parameter
         3 get-tuple-element
         2 tuple
         1 add
         1 compare
         1 convolution
         1 dot
         1 reshape
         1 while
  $ sed 's/constant(0)/parameter(2)/' loop.hlo | tfprep hlo stats | grep multiply
  multiply-adds: 104 (with one iteration for 1 loop of unknown length)
  $ tfprep hlo stats loop.hlo --json
  {
    "computations": 3,
    "instructions": 19,
    "multiply_adds": 232,
    "uncounted_loops": 0,
    "weight_bytes": 76,
    "peak_live_bytes": 68,
    "opcodes": {"constant": 4, "parameter": 4, "get-tuple-element": 3, "tuple": 2, "add": 1, "compare": 1, "convolution": 1, "dot": 1, "reshape": 1, "while": 1}
  }

--elide leaves out the values of large constants, in text alone.

  $ tfprep hlo convert loop.hlo --elide --to hlo | grep 'constant('
    %one = s32[] constant(1)
    %w = f32[4,4]{1,0} constant({...})
    %end = s32[] constant(5)
    %zero = s32[] constant(0)
  $ tfprep hlo convert loop.hlo --elide | tfprep hlo stats | grep weight
  weight bytes: 76
  $ tfprep hlo convert loop.hlo --elide -o loop.pb
  tfprep: error: --elide is for text: a proto needs its constants
    hint: see tfprep hlo convert --help
  [2]

Without -o, a run prints its results. --random-inputs makes up the arguments that no file gives.

  $ tfprep hlo run loop.hlo --random-inputs --seed 1 > first
  $ head -n 1 first
  s32[] 5
  $ tfprep hlo run loop.hlo --random-inputs --seed 1 | cmp - first
  $ tfprep hlo run loop.hlo --random-inputs --seed 2 | cmp -s - first
  [1]
  $ echo 'x = s32[2] constant({7, 8})' | tfprep hlo run - -o given
  $ echo 'ENTRY e { a = s32[2] parameter(0)  b = pred[3] parameter(1)  c = f32[2000] parameter(2)
  >   ROOT all = tuple(a, b, c) }' | tfprep hlo run - given.0.npy --random-inputs --seed 1
  s32[2] {7, 8}
  pred[3] {1, 1, 1}
  f32[2000] {...}
  tfprep: warning: the values of 1 result of more than 1000 elements are left out
    hint: -o PREFIX writes every result to a file
  $ echo 'x = f32[99999999,99999] parameter(0)' | tfprep hlo run - --random-inputs
  <stdin>: error: the module takes f32[99999999,99999] as argument 0, which is past the limit of 64 GiB
  [1]

A comment hides what looks like a brace from the search for further errors, as it does from the parser.

  $ tfprep hlo verify <<EOF 2>&1 | grep error
  > ENTRY e {
  >   a = f32[] negat() # (a note) {
  >   b = f32[] abss()
  > }
  > EOF
  <stdin>:2:13: error: "negat" is not an opcode
  <stdin>:3:13: error: "abss" is not an opcode
