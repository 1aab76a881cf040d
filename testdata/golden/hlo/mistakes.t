One run shows the error of each instruction, and none that only follows from another.

  $ errors() { tfprep hlo verify 2>&1 | grep error:; }
  $ errors <<'END'
  > HloModule m
  > sum (a: f32[], b: f32[]) -> f32[] {
  >   a = f32[] parameter(zero)
  >   b = f32[] parameter(1)
  >   ROOT c = f32[] ad(a, b)
  > }
  > ENTRY main {
  >   x = f32[2] constant({
  >     1, 2, 3
  >   }), metadata={op_name="a } in a string"} // and a { in a comment
  >   zero = f23[] constant(0)
  >   y = f32[] reduce(x, zero), dimensions={0}, to_apply=sum
  >   z = f32[] negate(y), dimension={0}
  >   unshaped = negate(z)
  >   ROOT t = (f32[], f32[]) tuple(z, nothing)
  > }
  > END
  <stdin>:3:23: error: expected an integer, found "zero"
  <stdin>:5:18: error: "ad" is not an opcode
  <stdin>:8:23: error: dimension 0 of f32[2] has 2 elements, but these braces hold 3
  <stdin>:11:10: error: expected a shape, such as f32[2,3], found "f23"
  <stdin>:13:24: error: negate has no attribute "dimension"
  <stdin>:15:36: error: no instruction before this one is named "nothing"

However the instructions are laid out, none is said to be missing.

  $ errors <<'END'
  > ENTRY main {
  >   a     = f32[] negat() # 3" wide
  >   b     = f32[] constant(one) # 4" high
  >   c=f32[] constant(1)
  >   d     = f32[] add(a) e = f32[] constant(1)
  >   f     = f32[] add(b, c)
  >   g     = f32[] add(d, e)
  >   ROOT  h = f32[] add(f, nothing)
  > }
  > END
  <stdin>:2:17: error: "negat" is not an opcode
  <stdin>:3:26: error: expected a number, found "one"
  <stdin>:5:3: error: add takes 2 operands, not 1
  <stdin>:8:26: error: no instruction before this one is named "nothing"

After a brace too few or too many, nothing more can be told.

  $ printf 'ENTRY e {\n a = f32[1] constant({1)\n b = f32[] nonsense()\n}\n' | errors
  <stdin>:2:24: error: expected a number, found ")"
  $ printf 'ENTRY e {\n a = f32[1] constant({1}})\n b = f32[] nonsense()\n}\n' | errors
  <stdin>:2:25: error: expected ")", found "}"

A module with an error is never passed on.

  $ printf 'ENTRY e {\n a = f32[] nonsense()\n b = f32[] constant(1)\n}\n' | tfprep hlo convert 2> /dev/null
  [1]
