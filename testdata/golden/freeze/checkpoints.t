  $ . "$TESTDATA/golden/freeze/helpers.sh"
  $ answer() { tfprep lower "$@" -o model.pb && tfprep hlo run model.pb ones.npy -o out && values f4 out.0.npy; }

Values are found through the restore ops: this model's checkpoint has two of its names swapped. One
variable is in slices, and there are two shards. The answers are TensorFlow's.

  $ answer session --batch 1
  61 62 63 64

A .meta file or a plain graph, with a checkpoint. A slice can come from a tensor that is stored whole.

  $ answer checkpoint/model.meta --checkpoint checkpoint/model --feed 'x=[1,2]' --fetch y
  61 62 63 64
  $ answer checkpoint/model.meta --checkpoint checkpoint/whole.index --feed 'x=[1,2]' --fetch y
  61 62 63 64
  $ tfprep freeze checkpoint/bare.pb --checkpoint checkpoint/model --fetch bumped --keep-variables first \
  >   --variables-out kept | tfprep lower -o bump.pb
  checkpoint/bare.pb: warning: the graph has no restore ops, so each variable is looked up by its node's name
  $ tfprep hlo run bump.pb kept/first.npy -o bump; values f4 bump.?.npy
  1.5
  1.5
  $ tfprep freeze checkpoint/bare.pb --fetch first
  checkpoint/bare.pb: byte 1736 (node[10].name): error: variable "first" needs a value, and there is no checkpoint
    hint: pass --checkpoint PREFIX
  [1]

A checkpoint file that is cut, damaged or missing is named, and nothing is written.

  $ spoil() { rm -rf copy; cp -r module copy; (cd copy/variables && "$@"); tfprep freeze copy --batch 1 -o out.pb; }
  $ flip() { printf '\377' | dd of="$1" bs=1 seek="$2" conv=notrunc status=none; }
  $ spoil rm variables.index
  copy/variables/variables.index: error: cannot read it: No such file or directory
  [3]
  $ spoil truncate -s -1 variables.index
  copy/variables/variables.index: byte 301: error: this is not a checkpoint index, or it is cut short: its end mark is missing
  [1]
  $ spoil flip variables.index 20
  copy/variables/variables.index: byte 0: error: this checkpoint index is damaged: a block fails its checksum
  [1]
  $ spoil rm variables.data-00000-of-00001
  copy/variables/variables.data-00000-of-00001: error: cannot read it: No such file or directory
  [3]
  $ spoil truncate -s 10 variables.data-00000-of-00001
  copy/variables/variables.data-00000-of-00001: byte 10: error: this checkpoint shard is cut short: tensor "table/.ATTRIBUTES/VARIABLE_VALUE" runs past its end
  [1]
  $ spoil flip variables.data-00000-of-00001 2
  copy/variables/variables.data-00000-of-00001: byte 0: error: this checkpoint shard is damaged: tensor "scale/.ATTRIBUTES/VARIABLE_VALUE" fails its checksum
  [1]
  $ tfprep freeze checkpoint
  checkpoint: error: cannot read it as a file: Is a directory
    hint: a SavedModel's folder would hold saved_model.pb or saved_model.pbtxt
  [3]
  $ test -e out.pb
  [1]

A text SavedModel, whose init op gives a variable a constant.

  $ mkdir text; cat > text/saved_model.pbtxt <<'END'
  > meta_graphs { graph_def {
  >   node { name: "v" op: "VariableV2" attr { key: "dtype" value { type: DT_FLOAT } }
  >          attr { key: "shape" value { shape { dim { size: 2 } } } } }
  >   node { name: "c" op: "Const" attr { key: "value" value { tensor {
  >          dtype: DT_FLOAT tensor_shape { dim { size: 2 } } float_val: 4 } } } }
  >   node { name: "init" op: "Assign" input: ["v", "c"] } }
  >   collection_def { key: "saved_model_main_op" value { node_list { value: "init" } } }
  >   signature_def { key: "get" value { outputs { key: "v" value { name: "v:0" } } } } }
  > END
  $ tfprep lower text | tfprep hlo run - -o text; values f4 text.0.npy
  4 4
  $ tfprep freeze text --keep-variables all --variables-out kept -o kept.pb; values f4 kept/v.npy
  4 4

When tf.saved_model.save writes a Keras 3 model, it restores a twin of each variable that the signature reads.
In a graph from a session, a variable that another is initialised from is a variable of its own.

  $ mkdir twins; T='attr { key: "dtype" value { type: DT_FLOAT } }'; cat > twins/saved_model.pbtxt <<END
  > meta_graphs { graph_def {
  >   node { name: "kernel" op: "VarHandleOp" $T attr { key: "shape" value { shape {} } } }
  >   node { name: "twin" op: "VarHandleOp" $T attr { key: "shape" value { shape {} } } }
  >   node { name: "read" op: "ReadVariableOp" input: "kernel" $T }
  >   node { name: "twin/Assign" op: "AssignVariableOp" input: ["twin", "read"] $T }
  >   node { name: "saved" op: "Const" $T attr { key: "value" value { tensor { dtype: DT_FLOAT float_val: 7 } } } }
  >   node { name: "restore" op: "AssignVariableOp" input: ["twin", "saved"] $T } }
  >   saver_def { restore_op_name: "restore" }
  >   object_graph_def { nodes {} }
  >   signature_def { key: "get" value { outputs { key: "v" value { name: "read:0" } } } } }
  > END
  $ tfprep lower twins | tfprep hlo run - -o twins; values f4 twins.0.npy
  7
  $ sed -i /object_graph_def/d twins/saved_model.pbtxt; tfprep lower twins 2>&1 | grep -o 'variable "kernel" is not.*'
  variable "kernel" is not restored from the checkpoint

A .meta file is frozen from the checkpoint beside it, and a stream brings its Config.

  $ tfprep freeze checkpoint/model.meta --feed 'x=[1,2]' --fetch y | answer
  61 62 63 64
  $ tfprep convert checkpoint/model.meta | tfprep feed --feed 'x=[1,2]' --fetch y | answer --checkpoint checkpoint/model
  61 62 63 64

One whose checkpoint is missing is not itself taken for a checkpoint.

  $ cp checkpoint/model.meta alone.meta; tfprep freeze alone.meta --feed 'x=[1,2]' --fetch y 2>&1 | grep -c -e alone.index -e hint:
  1

Shapes need no checkpoint.

  $ tfprep inspect session --batch 1 --nodes '[y]'
  y = AddV2(mul, y/ReadVariableOp) -> f32[1,4]
