  $ ln -s "$TESTDATA"/stablehlo/*.mlirbc .

An artifact is found by its content. Its shardings, aliases, locations and effects are kept.

  $ tfprep hlo verify --to hlo < annotated.mlirbc
  HloModule annotated, input_output_alias={ {1}: (0, {}, may-alias) }, entry_computation_layout={(f32[4]{0}, token[])->(f32[4]{0}, f32[4]{0})}, num_partitions=2
  
  %region.4 (parameter.1: f32[], parameter.2: f32[]) -> f32[] {
    %parameter.1 = f32[] parameter(0), metadata={source_file="-" source_line=7}
    %parameter.2 = f32[] parameter(1), metadata={source_file="-" source_line=7}
    ROOT %add.3 = f32[] add(%parameter.1, %parameter.2), metadata={source_file="-" source_line=9}
  }
  
  ENTRY %main.11 (parameter.5: f32[4], parameter.6: token[]) -> (f32[4], f32[4]) {
    %parameter.6 = token[] parameter(1)
    %parameter.5 = f32[4]{0} parameter(0), sharding={devices=[2]<=[2]}
    %negate.7 = f32[4]{0} negate(%parameter.5), sharding={replicated}, frontend_attributes={kind="sign"}, metadata={op_name="flip" source_file="model.py" source_line=3}
    %custom-call.9 = () custom-call(%negate.7), custom_call_target="log", custom_call_has_side_effect=true, metadata={source_file="-" source_line=13}, backend_config="loud"
    %all-reduce.8 = f32[4]{0} all-reduce(%negate.7), channel_id=1, replica_groups={{0,1}}, use_global_device_ids=true, to_apply=%region.4, metadata={source_file="-" source_line=7}
    ROOT %tuple.10 = (f32[4]{0}, f32[4]{0}) tuple(%negate.7, %all-reduce.8), sharding={{unknown}, {devices=[2]<=[2]}}
  }
  
  $ gzip -c annotated.mlirbc | tfprep hlo signature
  parameter 0 parameter.5: f32[4]{0}
  parameter 1 parameter.6: token[]
  result: (f32[4]{0}, f32[4]{0})

Shardy's are not.

  $ tfprep hlo run shardy.mlirbc
  s64[4] {0, -1, -2, -3}
  shardy.mlirbc: warning: its shardings are left out: they are Shardy's, over named mesh axes

The others are kept on the way out too, which --to or the suffix .mlir asks for.

  $ tfprep hlo convert annotated.mlirbc -o annotated.mlir; cat annotated.mlir
  module @"annotated" attributes {mhlo.num_partitions = 2 : i32, mhlo.num_replicas = 1 : i32} {
    func.func public @main(%parameter.5: tensor<4xf32> {mhlo.sharding = "{devices=[2]<=[2]}", tf.aliasing_output = 1 : i32}, %parameter.6: !stablehlo.token) -> (tensor<4xf32>, tensor<4xf32> {mhlo.sharding = "{devices=[2]<=[2]}"}) {
      %negate.7 = "stablehlo.negate"(%parameter.5) {mhlo.sharding = "{replicated}", mhlo.frontend_attributes = {"kind" = "sign"}} : (tensor<4xf32>) -> tensor<4xf32> loc("flip")
      %all-reduce.8 = "stablehlo.all_reduce"(%negate.7) ({
      ^bb0(%parameter.1: tensor<f32>, %parameter.2: tensor<f32>):
        %add.3 = "stablehlo.add"(%parameter.1, %parameter.2) : (tensor<f32>, tensor<f32>) -> tensor<f32>
        "stablehlo.return"(%add.3) : (tensor<f32>) -> ()
      }) {channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, use_global_device_ids} : (tensor<4xf32>) -> tensor<4xf32>
      "stablehlo.custom_call"(%negate.7) {api_version = 1 : i32, backend_config = "loud", call_target_name = "log", has_side_effect = true} : (tensor<4xf32>) -> ()
      "func.return"(%negate.7, %all-reduce.8) : (tensor<4xf32>, tensor<4xf32>) -> ()
    }
  }

Tuples are flattened, a computation that two calls share is a function, and constants are exact.

  $ cat > parts.hlo <<EOF
  > twice { x = f32[3] parameter(0)  ROOT y = add(x, x) }
  > ENTRY e {
  >   pair = (f32[3], s4[2]) parameter(0)
  >   a = f32[3] get-tuple-element(pair), index=0
  >   b = f32[3] call(a), to_apply=twice
  >   odd = f32[3] constant({1e-10, -inf, -0.0})
  >   c = f32[3] call(odd), to_apply=twice
  >   same = c64[2] constant({(1, 0.1), (1, 0.1)})
  >   long = u8[33] constant({1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 255})
  >   d = f32[3] erf(c), metadata={op_name="a \"name\""}
  >   ROOT all = tuple(pair, b, d, same, long)
  > }
  > EOF
  $ tfprep hlo convert parts.hlo --to stablehlo
  module @"module_e" attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
    func.func public @main(%pair$0: tensor<3xf32>, %pair$1: tensor<2xi4>) -> (tensor<3xf32>, tensor<2xi4>, tensor<3xf32>, tensor<3xf32>, tensor<2xcomplex<f32>>, tensor<33xui8>) {
      %b = "func.call"(%pair$0) {callee = @"twice"} : (tensor<3xf32>) -> tensor<3xf32>
      %odd = "stablehlo.constant"() {value = dense<[1.0e-10, 0xFF800000, -0.0]> : tensor<3xf32>} : () -> tensor<3xf32>
      %c = "func.call"(%odd) {callee = @"twice"} : (tensor<3xf32>) -> tensor<3xf32>
      %same = "stablehlo.constant"() {value = dense<(1.0, 0.1)> : tensor<2xcomplex<f32>>} : () -> tensor<2xcomplex<f32>>
      %long = "stablehlo.constant"() {value = dense<"0x0102030405060708090001020304050607080900010203040506070809000102FF"> : tensor<33xui8>} : () -> tensor<33xui8>
      %d = "chlo.erf"(%c) : (tensor<3xf32>) -> tensor<3xf32> loc("a \22name\22")
      "func.return"(%pair$0, %pair$1, %b, %d, %same, %long) : (tensor<3xf32>, tensor<2xi4>, tensor<3xf32>, tensor<3xf32>, tensor<2xcomplex<f32>>, tensor<33xui8>) -> ()
    }
    func.func private @"twice"(%x: tensor<3xf32>) -> (tensor<3xf32>) {
      %y = "stablehlo.add"(%x, %x) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
      "func.return"(%y) : (tensor<3xf32>) -> ()
    }
  }
  $ tfprep hlo convert parts.hlo --to stablehlo --elide | grep -c __elided__
  1
  $ tfprep lower "$TESTDATA"/demo/graph.pbtxt -c "$TESTDATA"/demo/config.pbtxt --to stablehlo | grep dot_general
      %dot.11 = "stablehlo.dot_general"(%x.9, %constant.10) {dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>} : (tensor<2x4xf32>, tensor<4x3xf32>) -> tensor<2x3xf32> loc("dense/MatMul")

Some instructions take several ops, or another one.

  $ ops() { echo "ENTRY e { $1 }" | tfprep hlo convert --to stablehlo | sed -n 's/^    //; s/ : (.*//p'; }
  $ ops 'x = f32[4] parameter(0)  t = (f32[2], s32[2]) topk(x), k=2, largest=false'
  %t$reversed0 = "stablehlo.negate"(%x)
  %t:2 = "chlo.top_k"(%t$reversed0) {k = 2 : i64}
  %t$reversed1 = "stablehlo.negate"(%t#0)
  "func.return"(%t$reversed1, %t#1)
  $ ops 'x = u8[4] parameter(0)  t = (u8[2], s32[2]) topk(x), k=2, largest=false' | grep -c stablehlo.not
  2
  $ ops 'x = f32[<=6] parameter(0)  m = s32[] parameter(1)  n = s32[] parameter(2)  r = f32[<=3,2] dynamic-reshape(x, m, n)'
  %r$size0 = "stablehlo.reshape"(%m)
  %r$size1 = "stablehlo.reshape"(%n)
  %r$sizes0 = "stablehlo.concatenate"(%r$size0, %r$size1) {dimension = 0 : i64}
  %r = "stablehlo.dynamic_reshape"(%x, %r$sizes0)
  "func.return"(%r)
  $ ops 'x = f32[4] parameter(0)  i = s32[1] parameter(1)  s = f32[2] dynamic-slice(x, i), dynamic_slice_sizes={2}'
  %s$item0 = "stablehlo.slice"(%i) {limit_indices = array<i64: 1>, start_indices = array<i64: 0>, strides = array<i64: 1>}
  %s$start0 = "stablehlo.reshape"(%s$item0)
  %s = "stablehlo.dynamic_slice"(%x, %s$start0) {slice_sizes = array<i64: 2>}
  "func.return"(%s)
  $ ops 'p = pred[2] parameter(0)  s = add(p, p)'
  %s = "stablehlo.or"(%p, %p)
  "func.return"(%s)

What cannot be read or written is named.

  $ tfprep hlo verify any_batch.mlirbc
  any_batch.mlirbc: byte 1716: error: argument 1 is f32[?,3], which has a symbolic dimension
    hint: export it for fixed shapes, or save it with jax2tf and give tfprep --batch
  [1]
  $ tfprep hlo verify lapack.mlirbc
  lapack.mlirbc: byte 687: error: vhlo.custom_call_v1 "cholesky": "lapack_spotrf_ffi" is a call to LAPACK, which a module cannot hold
  [1]
  $ LC_ALL=C sed 's/v1.8.0/v2.0.0/' annotated.mlirbc | tfprep hlo verify
  <stdin>: byte 5: error: this is StableHLO "2.0.0", and tfprep reads 0.9 to 1.13
    hint: serialise it with jaxlib.mlir.dialects.stablehlo.serialize_portable_artifact_str(module, "1.13.0")
  [1]
  $ LC_ALL=C sed 's/negate_v1/negate_v2/' annotated.mlirbc | tfprep hlo verify
  <stdin>: byte 320: error: vhlo.negate_v2: tfprep does not know this op
  [1]
  $ head -c 300 annotated.mlirbc | tfprep hlo verify
  <stdin>: byte 292: error: the bytecode is cut short or damaged: this needs 81 bytes, and 8 remain
  [1]
  $ tfprep hlo verify annotated.mlir
  annotated.mlir: error: expected an HLO module, but this is MLIR, such as StableHLO
    hint: the `tfprep hlo` commands read its portable artifacts: serialise text with jaxlib.mlir.dialects.stablehlo.serialize_portable_artifact_str(text, "1.13.0")
  [1]
  $ echo 'ENTRY e { x = f32[2] parameter(0)  y = (f32[2], f32[2], u32[]) copy-start(x)  z = f32[2] copy-done(y) }' |
  >   tfprep hlo convert --to stablehlo 2>&1 | grep error
  <stdin>:1:36: error: the copy-start "y" cannot be written as StableHLO, which has no place for this opcode
  <stdin>:1:79: error: the copy-done "z" cannot be written as StableHLO, which has no place for this opcode
  $ echo 'ENTRY e { x = f32[2] parameter(0)  y = f32[2] all-to-all(x), replica_groups={}, dimensions={0} }' |
  >   tfprep hlo convert --to stablehlo 2>&1 | grep -o 'no place.*'
  no place for groups that are not listed
  $ ops 'x = c64[2] parameter(0)  p = pred[2] convert(x)' 2>&1 | grep -o 'no place.*'
  no place for a complex number as a boolean
  $ ops 'x = f8e8m0fnu[4] parameter(0)  t = (f8e8m0fnu[2], s32[2]) topk(x), k=2, largest=false' 2>&1 | grep -o 'no place.*'
  no place for the smallest of this type
  $ tfprep prune "$TESTDATA"/demo/graph.pbtxt -c "$TESTDATA"/demo/config.pbtxt --to stablehlo
  tfprep: error: --to stablehlo is only for HLO modules: use pb or pbtxt
    hint: see tfprep prune --help
  [2]
