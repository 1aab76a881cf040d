  $ tfprep hlo signature "$TESTDATA/hlo/language.hlo"
  parameter 0 x: f32[4,6]{1,0}
  parameter 1 sizes: s32[<=3]{0}
  parameter 2 image: f32[1,8,8,2]{3,2,1,0}
  result: (f32[4,6]{1,0}, f32[])
  $ tfprep hlo convert "$TESTDATA/hlo/language.hlo" | tfprep hlo signature --json
  {
    "name": "language",
    "parameters": [
      {"name": "x", "shape": "f32[4,6]{1,0}", "type": "f32", "dimensions": [4, 6], "byte_size": 96},
      {"name": "sizes", "shape": "s32[<=3]{0}", "type": "s32", "dimensions": [3], "dynamic": [true], "byte_size": 12},
      {"name": "image", "shape": "f32[1,8,8,2]{3,2,1,0}", "type": "f32", "dimensions": [1, 8, 8, 2], "byte_size": 512}
    ],
    "result": {"shape": "(f32[4,6]{1,0}, f32[])", "type": "tuple", "elements": [{"shape": "f32[4,6]{1,0}", "type": "f32", "dimensions": [4, 6], "byte_size": 96}, {"shape": "f32[]", "type": "f32", "dimensions": [], "byte_size": 4}], "byte_size": 100}
  }

A proto needs only its program shape, and an error says which part is missing.

  $ cat > bare.pbtxt <<'END'
  > hlo_module { host_program_shape {
  >   parameters { element_type: S8 } parameter_names: "a" result { element_type: TOKEN } } }
  > END
  $ tfprep hlo signature bare.pbtxt
  parameter 0 a: s8[]
  result: token[]
  $ echo 'buffer_assignment {}' | tfprep hlo signature
  <stdin>: error: this HloProto has no module (hlo_module)
  [1]
  $ echo 'hlo_module { name: "m" }' | tfprep hlo signature
  <stdin>: error: the module has no program shape (host_program_shape)
  [1]
  $ echo 'hlo_module { host_program_shape {} }' | tfprep hlo signature
  <stdin>: error: the module's program shape has no result
  [1]
