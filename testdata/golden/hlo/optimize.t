  $ cat > m.hlo <<EOF
  > HloModule m
  > third { a = f32[] parameter(0)  k = f32[] constant(3)  ROOT q = divide(a, k) }
  > ENTRY e {
  >   x = f32[] parameter(0)
  >   unused = negate(x)
  >   ROOT y = call(x), to_apply=third
  > }
  > EOF

With -v, each pass that changed anything says how much.

  $ tfprep hlo optimize m.hlo -v -o out.hlo 2>&1 | grep -v ' nodes in '
  tfprep: dead                1 dead instructions dropped
  tfprep: inline              1 calls inlined
  tfprep: reassociate         1 operations with constants regrouped
  $ cat out.hlo
  HloModule m, entry_computation_layout={(f32[])->f32[]}
  
  ENTRY %e (x: f32[]) -> f32[] {
    %x = f32[] parameter(0)
    %constant = f32[] constant(0.333333343)
    ROOT %multiply = f32[] multiply(%x, %constant)
  }
  

A second run changes nothing.

  $ tfprep hlo optimize out.hlo --to hlo | cmp - out.hlo

Strict math keeps the division, and --passes runs only what it names.

  $ tfprep hlo optimize m.hlo --strict-math --to hlo | grep -c -e ' divide(' -e ' call('
  1
  $ tfprep hlo optimize m.hlo --passes fold,merge --to hlo | grep -c -e ' divide(' -e ' call('
  2
  $ tfprep hlo optimize m.hlo --passes inline,unroll-everything
  tfprep: error: there is no pass "unroll-everything"
    hint: the passes are dead, inline, tuples, movement, sink, fold, algebra, products, windows, merge, loops, branches, ranges, reassociate, weights, dequantize, gelu, top-k, subsample, last-row, recurrence, hoist, unrolled, siblings, lanes
  [2]

A module that does not verify is refused.

  $ echo 'ENTRY e { x = f32[2] parameter(0)  y = f32[3] negate(x) }' | tfprep hlo optimize -o bad.hlo
  <stdin>:1:36: error: negate "y": the result should be f32[2], not f32[3]
      1 | ENTRY e { x = f32[2] parameter(0)  y = f32[3] negate(x) }
        |                                    ^
  [1]
