A module with no parameters writes a file for each array of its result, with tuples flattened.

  $ cat > make.hlo <<EOF
  > ENTRY main {
  >   v = s32[3] constant({1, -2, 3})
  >   half = bf16[] constant(0.5)
  >   inner = tuple(half)
  >   ROOT all = tuple(v, inner)
  > }
  > EOF
  $ tfprep hlo run make.hlo -o in
  $ for file in in.*.npy; do head -n 1 $file | tail -c +11 | sed 's/ *$//'; done
  {'descr': '<i4', 'fortran_order': False, 'shape': (3,), }
  {'descr': '|V2', 'fortran_order': False, 'shape': (), }
  $ numbers() { od -An -v -j128 -t$1 $2 | xargs; }
  $ numbers d4 in.0.npy
  1 -2 3

Those files are arguments in turn. Raw elements take the parameter's type.

  $ cat > scale.hlo <<EOF
  > ENTRY main {
  >   v = s32[3] parameter(0)
  >   by = bf16[] parameter(1)
  >   factors = bf16[3] broadcast(by), dimensions={}
  >   a = f32[3] convert(v)
  >   b = f32[3] convert(factors)
  >   ROOT scaled = multiply(a, b)
  > }
  > EOF
  $ tfprep hlo convert scale.hlo | tfprep hlo run - in.0.npy in.1.npy -o out
  $ numbers f4 out.0.npy
  0.5 -1 1.5

A wrong count, type or shape is refused, and nothing is written.

  $ tfprep hlo run scale.hlo in.0.npy -o bad
  scale.hlo: error: the module takes 2 arguments, but got 1
    hint: it takes s32[3], bf16[]
  [1]
  $ tfprep hlo run scale.hlo out.0.npy in.0.npy -o bad
  out.0.npy: error: argument 0 is f32[3], but the module takes s32[3]
  in.0.npy: error: argument 1 is s32[3], but the module takes bf16[]
  [1]
  $ tfprep hlo run scale.hlo in.1.npy make.hlo -o bad
  in.1.npy: byte 21: error: raw elements of type "|V2" cannot stand for s32
  make.hlo: error: expected a NumPy array, but this is an HLO module
    hint: `tfprep hlo verify` and the other hlo commands take it
  [1]
  $ tfprep hlo run scale.hlo in.0.npy missing.npy -o bad
  missing.npy: error: cannot read it: No such file or directory
  [3]
  $ tfprep hlo run make.hlo -o -
  tfprep: error: -o names the results' files: give a prefix, or leave it out to print them
    hint: see tfprep hlo run --help
  [2]
  $ ls bad* 2>/dev/null | wc -l
  0

A seed makes random numbers repeat.

  $ cat > noise.hlo <<EOF
  > ENTRY main {
  >   one = f32[] constant(1)
  >   ROOT noise = f32[4] rng(one, one), distribution=rng_normal
  > }
  > EOF
  $ for name in a b; do tfprep hlo run noise.hlo --seed 7 -o $name; done; cmp a.0.npy b.0.npy
  $ for name in a b; do tfprep hlo run noise.hlo -o $name; done; cmp -s a.0.npy b.0.npy
  [1]
  $ tfprep hlo run noise.hlo --seed seven -o a
  tfprep: error: --seed takes a whole number from 0 to 2^64 - 1, not "seven"
    hint: see tfprep hlo run --help
  [2]

Elided constants run only as zeros, and only when asked.

  $ echo 'ENTRY main { ROOT weights = s32[2] constant({...}) }' > elided.hlo
  $ tfprep hlo run elided.hlo -o zeros
  elided.hlo:1:19: error: the values of "weights" were left out as {...}, so the module cannot be run
      1 | ENTRY main { ROOT weights = s32[2] constant({...}) }
        |                   ^
    hint: --zero-elided puts zeros in their place
  [1]
  $ tfprep hlo run elided.hlo --zero-elided -o zeros && numbers d4 zeros.0.npy
  0 0

What needs a host, other devices or outside code is refused at its line, even if nothing reads it.

  $ cat > host.hlo <<EOF
  > ENTRY main {
  >   ready = token[] after-all()
  >   ROOT x = s32[] constant(1)
  >   sent = token[] outfeed(x, ready), outfeed_shape=s32[]
  > }
  > EOF
  $ tfprep hlo run host.hlo -o bad
  host.hlo:4:3: error: cannot run the outfeed "sent": it needs a host or another device
      4 |   sent = token[] outfeed(x, ready), outfeed_shape=s32[]
        |   ^
  [1]
  $ echo 'ENTRY main { id = u32[] replica-id() }' | tfprep hlo run - --num-replicas 2 -o bad
  <stdin>:1:14: error: cannot run the replica-id "id": it needs several devices
      1 | ENTRY main { id = u32[] replica-id() }
        |              ^
  [1]
  $ echo 'ENTRY main { x = f32[] custom-call(), custom_call_target="mine" }' | tfprep hlo run - -o bad
  <stdin>:1:14: error: cannot run the custom-call "x": it calls code outside the module
      1 | ENTRY main { x = f32[] custom-call(), custom_call_target="mine" }
        |              ^
    hint: its target is "mine"
  [1]

Packed nibbles are refused, and not taken for bytes.

  $ packed() {
  >   echo "ENTRY e { x = s8[1,1] constant({{17}}) y = s32[1,1] $1, operand_precision={packed_nibble,packed_nibble} }" |
  >     tfprep hlo run - -o packed 2>&1 | grep -o 'error: .*'
  > }
  $ packed 'dot(x, x), lhs_contracting_dims={1}, rhs_contracting_dims={0}'
  error: cannot run the dot "y": its operands are packed nibbles
  $ packed 'convolution(x, x), dim_labels=bf_io->bf'
  error: cannot run the convolution "y": its operands are packed nibbles

So are bytes that would be taken apart into predicates.

  $ echo 'ENTRY e { y = pred[2,8] bitcast-convert(u8[2] constant({5, 255})) }' | tfprep hlo run - 2>&1 | grep -o 'error: .*'
  error: cannot run the bitcast-convert "y": it packs or unpacks predicates
