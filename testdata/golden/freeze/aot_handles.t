  $ . "$TESTDIR/helpers.sh"
  $ cat > aot.pbtxt <<'END'
  > node { name: "first" op: "_XlaAotOnlyVarHandleOp"
  >        attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } } }
  > node { name: "y" op: "ReadVariableOp" input: "first" attr { key: "dtype" value { type: DT_FLOAT } } }
  > END

tfcompile's name for a handle is a variable to the commands that look at a graph, as it is to `lower`.

  $ tfprep config aot.pbtxt --fetch y -o drafted.pbtxt; grep ^variable drafted.pbtxt
  variable { node_name: "first" shape { } type: DT_FLOAT readonly: true }
  $ tfprep lower aot.pbtxt -c drafted.pbtxt | tfprep hlo signature
  parameter 0 first.1: f32[]
  result: (f32[])
  $ tfprep inspect aot.pbtxt --fetch y --nodes y
  y = ReadVariableOp(first) -> f32[]

It can be frozen, or kept.

  $ tfprep freeze aot.pbtxt --checkpoint checkpoint/model --fetch y 2> /dev/null | tfprep lower -o frozen.pb
  $ tfprep hlo run frozen.pb -o frozen; values f4 frozen.0.npy
  0.5
  $ tfprep freeze aot.pbtxt --keep-variables first --fetch y | tfprep lower | tfprep hlo signature
  parameter 0 first.1: f32[]
  result: (f32[])
