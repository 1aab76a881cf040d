  $ . "$TESTDATA/golden/lower/helpers.sh"

The module does not depend on the order of the nodes.

  $ { node x Placeholder ''; node a Neg '' x; node b Relu '' x; node c Sub '' a b; } > ordered.pbtxt
  $ tfprep lower ordered.pbtxt --feed 'x=[2]' --fetch c -o ordered.pb
  $ tac ordered.pbtxt | tfprep lower --feed 'x=[2]' --fetch c | cmp - ordered.pb

Each node is held to its op's signature before its rule runs.

  $ integers='attr { key: "T" value { type: DT_INT32 } }'
  $ { node x Placeholder ''; node few Sub '' x; node port Neg '' x:1; ATTRS=$integers node mixed Neg '' x
  >   ATTRS=$integers node barred Softmax '' x; node uncounted AddN '' x
  >   ATTRS='attr { key: "N" value { i: 0 } }' node none AddN ''
  >   ATTRS='attr { key: "transpose_a" value { s: "yes" } }' node kind MatMul '' x x
  >   ATTRS='attr { key: "data_format" value { s: "HWNC" } }' node format BiasAdd '' x row
  >   node row Placeholder ''; } |
  >   refused --feed 'x=[2,2]' --feed 'row=[2]' $(printf -- '--fetch %s ' few port mixed barred uncounted none kind format)
  error: cannot lower node "few" (Sub): it should have 2 inputs, but has 1
  error: node "port" takes output 1 of node "x", which has 1 output
  error: cannot lower node "mixed" (Neg): input "x" should have the type s32, but is f32[2,2]
  error: cannot lower node "barred" (Softmax): "logits" has the type s32, but only f32, f64, bf16 or f16 can be lowered
  error: cannot lower node "uncounted" (AddN): it lacks a valid attr "N"
  error: cannot lower node "none" (AddN): the list "inputs" is empty
  error: cannot lower node "kind" (MatMul): attr "transpose_a" should be a bool, but is a string
  error: cannot lower node "format" (BiasAdd): attr "data_format" is "HWNC", but only NHWC|NDHWC|CHANNELS_LAST|NCHW|NCDHW|CHANNELS_FIRST can be lowered

A value that must be constant is traced back to its feed.

  $ { node x Placeholder ''; ATTRS=${integers/T/dtype} node n Placeholder ''; ATTRS=$integers node twice AddV2 '' n n
  >   node y Reshape '' x twice; } | refused --feed 'x=[4]' --feed 'n=[2]' --fetch y
  error: cannot lower node "y" (Reshape): input "shape" sets a size, but no bound is known for tensor "twice:0": it depends on feed "n:0"
  hint: if it is never more than some N, pass --bound "twice:0"=N

A constant that repeats a value is never written out.

  $ echo 'node { name: "c" op: "Const" attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "value" value {
  >   tensor { dtype: DT_FLOAT tensor_shape { dim { size: 1000000 } dim { size: 1000000 } } float_val: 2 } } } }' |
  >   lowered --fetch c
  HloModule model
  ENTRY %main.4 () -> (f32[1000000,1000000]) {
    %constant.1 = f32[] constant(2)
    %broadcast.2 = f32[1000000,1000000] broadcast(%constant.1), dimensions={}
    ROOT %tuple.3 = (f32[1000000,1000000]) tuple(%broadcast.2)
  }

Variables follow the feeds. Each that is not read-only follows the fetches, and shares its buffer.

  $ dtype='attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }'
  $ { node x Placeholder ''; ATTRS=$dtype node v VarHandleOp ''; ATTRS=$dtype node grow AssignAddVariableOp '' v x
  >   node y Identity '' x ^grow; } > variable.pbtxt
  $ cat > variable.config <<'EOF'
  > feed { id { node_name: "x" } } fetch { id { node_name: "y" } }
  > variable { node_name: "unused" type: DT_INT32 readonly: true } variable { node_name: "v" type: DT_FLOAT }
  > EOF
  $ lowered -c variable.config < variable.pbtxt
  HloModule model, input_output_alias={ {1}: (2, {}, may-alias) }
  ENTRY %main.6 (x.1: f32[], unused.2: s32[], v.3: f32[]) -> (f32[], f32[]) {
    %unused.2 = s32[] parameter(1)
    %x.1 = f32[] parameter(0)
    %v.3 = f32[] parameter(2)
    %add.4 = f32[] add(%v.3, %x.1)
    ROOT %tuple.5 = (f32[], f32[]) tuple(%x.1, %add.4)
  }

A read that no edge orders sees the value from before any write. A variable keeps its core.

  $ { sed '/name: "v"/s|device: ""|device: "/device:TPU_REPLICATED_CORE:2"|' variable.pbtxt
  >   ATTRS=$dtype node read ReadVariableOp '' v; } > racing.pbtxt
  $ { cat variable.config; echo 'fetch { id { node_name: "read" } }'; } > racing.config
  $ lowered -c racing.config < racing.pbtxt | grep ROOT
    ROOT %tuple.5 = (f32[], f32[], f32[]) tuple(%x.1, %v.3, %add.4), sharding={{replicated}, {maximal device=2}, {maximal device=2}}

The Config must list a variable as the graph uses it.

  $ sed 's/DT_FLOAT/DT_DOUBLE/' variable.config > other.config; refused -c other.config < variable.pbtxt
  error: cannot lower node "v" (VarHandleOp): the Config gives the variable as f64[], but in the graph it is f32[]
  $ sed 's/DT_FLOAT/& readonly: true/' variable.config > other.config; refused -c other.config < variable.pbtxt
  error: cannot lower node "grow" (AssignAddVariableOp): it writes the variable "v", which is read-only
  hint: remove "readonly: true" from its entry in the Config
  $ refused --feed 'x=[]' --fetch y < variable.pbtxt
  error: cannot lower node "v" (VarHandleOp): a fetch needs this variable, but the Config does not list it
  hint: pass --checkpoint PREFIX to make it a constant, or --keep-variables all for a parameter

A range that moves at run time is cut short as TensorFlow cuts it, so its length is bounded.

  $ ints() { echo "node { name: \"$1\" op: \"Const\" attr { key: \"dtype\" value { type: DT_INT32 } }
  >   attr { key: \"value\" value { tensor { dtype: DT_INT32 tensor_shape { dim { size: 1 } } int_val: $2 } } } }"; }
  $ { node x Placeholder ''; ints one 1; ints two 2
  >   echo 'node { name: "i" op: "Placeholder" attr { key: "dtype" value { type: DT_INT32 } } }'
  >   echo 'node { name: "end" op: "AddV2" input: "i" input: "two" attr { key: "T" value { type: DT_INT32 } } }'
  >   ATTRS='attr { key: "Index" value { type: DT_INT32 } }' node y StridedSlice '' x i end one
  > } | lowered --feed 'x=[5]' --feed 'i=[1]' --fetch y 2>&1 | grep -oE 'warning.*|-> .*\)'
  -> (f32[<=2])

A scatter into a list at indices with no bound draws a warning, since the module cannot lengthen the list.

  $ list() { echo "node { name: \"$1\" op: \"$2\" input: [$3] attr { key: \"element_dtype\" value { type: DT_FLOAT } } $4 }"; }
  $ { node x Placeholder ''; ints one 1
  >   echo 'node { name: "i" op: "Placeholder" attr { key: "dtype" value { type: DT_INT32 } } }'
  >   list old TensorListFromTensor '"x", "one"' 'attr { key: "shape_type" value { type: DT_INT32 } }'
  >   list new TensorListScatterIntoExistingList '"old", "x", "i"'
  >   list y TensorListStack '"new", "one"'
  > } | lowered --feed 'x=[2,1]' --feed 'i=[2]' --fetch y 2>&1 | grep -E 'warning|error|hint'
  <stdin>:6:14: warning: node "new" is lowered as if its indices always lie within the list
    hint: TensorFlow lengthens the list to fit, but the module skips such an element

A feed that validation refuses ends the lowering, whatever else the Config holds.

  $ { node x Placeholder ''; echo 'node { name: "v" op: "VarHandleOp" }'; } > state.pbtxt
  $ echo 'feed { id { node_name: "x" } shape { dim { size: -1 } } } fetch { id { node_name: "x" } }
  >   variable { node_name: "v" type: DT_FLOAT shape {} }' > open.pbtxt
  $ tfprep lower state.pbtxt -c open.pbtxt -o out.pb 2> said; echo $?; grep -o 'error: .*' said
  1
  error: dimension 0 of feed "x:0" is -1, but compiling needs every size

A control edge may lead to an argument that is fed.

  $ { ATTRS='attr { key: "index" value { i: 0 } }' node x _Arg ''; node y Neg '' x ^x; } |
  >   lowered --feed 'x=[2]' --fetch y | grep -c 'negate('
  1
