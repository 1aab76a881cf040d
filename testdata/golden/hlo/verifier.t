Each bad instruction is reported at its line, with the expected and the found shape.

  $ cat > bad.hlo <<EOF
  > HloModule bad
  > ENTRY main {
  >   x = f32[2,3] parameter(0)
  >   flipped = f32[2,3] transpose(x), dimensions={1,0}
  >   count = s32[] parameter(1)
  >   ROOT sum = f32[2,3] add(flipped, count)
  > }
  > EOF
  $ tfprep hlo verify bad.hlo -o out.hlo
  bad.hlo:4:3: error: transpose "flipped": the result should be f32[3,2], not f32[2,3]
      4 |   flipped = f32[2,3] transpose(x), dimensions={1,0}
        |   ^
  bad.hlo:6:8: error: add "sum": operands 0 and 1 should have the same element type, but are f32[2,3] and s32[]
      6 |   ROOT sum = f32[2,3] add(flipped, count)
        |        ^
  [1]
  $ ls
  bad.hlo

An option that would let the module pass is named.

  $ cat > mixed.hlo <<EOF
  > ENTRY main {
  >   x = f32[2] parameter(0)
  >   y = bf16[2] parameter(1)
  >   ROOT sum = f32[2] add(x, y)
  > }
  > EOF
  $ tfprep hlo verify mixed.hlo
  mixed.hlo:4:8: error: add "sum": its operands mix f32 and bf16
      4 |   ROOT sum = f32[2] add(x, y)
        |        ^
    hint: the module passes with --allow-mixed-precision
  [1]
  $ tfprep hlo verify mixed.hlo --allow-mixed-precision

Only the newer XLA lets different collectives share a channel. A module that JAX named is its work.

  $ cat > shared.hlo <<EOF
  > HloModule step
  > ENTRY main {
  >   x = f32[2] parameter(0)
  >   all = f32[4] all-gather(x), channel_id=1, dimensions={0}
  >   ROOT next = f32[4] collective-permute(all), channel_id=1, source_target_pairs={{0,1}}
  > }
  > EOF
  $ tfprep hlo verify shared.hlo
  shared.hlo:5:8: error: collective-permute "next": it cannot share channel 1 with all-gather "all"
      5 |   ROOT next = f32[4] collective-permute(all), channel_id=1, source_
        |        ^
    hint: TensorFlow 2.19's XLA refuses this, but JAX 0.9's takes it: so does --newer-xla
  [1]
  $ tfprep hlo verify shared.hlo --newer-xla
  $ sed s/step/jit_step/ shared.hlo | tfprep hlo verify

The verifier counts with the devices that it is given.

  $ tfprep hlo verify shared.hlo --newer-xla --num-partitions 4
  shared.hlo:4:3: error: all-gather "all": the result should be f32[8], not f32[4]
      4 |   all = f32[4] all-gather(x), channel_id=1, dimensions={0}
        |   ^
  [1]

Like XLA, the verifier takes a layout that is no order of dimensions, but not on the module's own
parameters and result. Text keeps it; a proto, which XLA would refuse, does not.

  $ cat > layout.hlo <<EOF
  > HloModule m
  > ENTRY main {
  >   x = f32[2,3] parameter(0)
  >   y = f32[2,3]{9,0} negate(x)
  >   ROOT z = f32[2,3] abs(y)
  > }
  > EOF
  $ tfprep hlo verify layout.hlo --to hlo | grep negate
  layout.hlo:4:15: warning: the layout {9,0} is not an order of dimensions; it counts as row-major
      4 |   y = f32[2,3]{9,0} negate(x)
        |               ^
    %y = f32[2,3]{9,0} negate(%x)
  $ tfprep hlo convert layout.hlo --to pb 2>/dev/null | tfprep hlo verify --to hlo | grep negate
    %y = f32[2,3]{1,0} negate(%x)
  $ sed '/ROOT/d' layout.hlo | tfprep hlo verify 2>&1 | grep error
  <stdin>:4:3: error: negate "y": the result of the module needs a valid layout, not {9,0}
