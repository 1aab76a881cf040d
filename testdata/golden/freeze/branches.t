  $ . "$TESTDATA/golden/freeze/helpers.sh"
  $ . "$TESTDATA/golden/graphs.sh"
  $ npy x.npy f4 '' '\0\0\0200\077'
  $ bool() { sed s/DT_FLOAT/DT_BOOL/; }

In training, y is `first` after x is added to it; else it is x times `first`, which is saved as 0.5.

  $ { node x Placeholder ''; node training Placeholder '' | bool
  >   echo "node { name: 'first' op: 'VariableV2' $(attr dtype 'type: DT_FLOAT') $(attr shape 'shape {}') }"
  >   node flag Identity '' training | bool; node xs Switch '' x flag; node vs RefSwitch '' first flag
  >   node bump AssignAdd '' vs:1 xs:1; node scaled Mul '' xs vs
  >   ATTRS=$(attr N 'i: 2') node y Merge '' scaled bump; } > cond.pbtxt
  $ lower() { tfprep lower "$@" --checkpoint checkpoint/model --feed 'x=[]' --fetch y -o m.pb 2>&1 | grep -o 'error.*'; test -f m.pb; }
  $ answer() { rm -f m.pb out.*; lower "${@:2}" && tfprep hlo run m.pb x.npy $1 -o out && values f4 out.*.npy; }

A write in a branch that a pinned flag rules out does not stop the freezing.

  $ answer '' cond.pbtxt --constant training=false
  0.5
  $ answer '' cond.pbtxt --constant training=true
  error: variable "first" cannot be frozen: node "bump" (AssignAdd) writes it
  [1]

A kept reference variable enters the branches as a resource.

  $ keep='--keep-variables first --variables-out kept'
  $ npy yes.npy b1 '' '\01'; npy no.npy b1 '' '\0'
  $ lower cond.pbtxt --feed 'training=[]' $keep
  $ for flag in yes no; do tfprep hlo run m.pb $flag.npy x.npy kept/first.npy -o out; values f4 out.?.npy | xargs; done
  1.5 1.5
  0.5 0.5

The same with an If, whose branches are functions.

  $ branch() { echo "function { signature { name: '$1' input_arg { name: 'v' type: DT_RESOURCE }
  >   input_arg { name: 'x' type: DT_FLOAT } output_arg { name: 'y' type: DT_FLOAT } } $2 }"; }
  $ float=$(attr dtype 'type: DT_FLOAT')
  $ { node x Placeholder ''; node training Placeholder '' | bool
  >   echo "node { name: 'first' op: 'VarHandleOp' $float $(attr shape 'shape {}') }"
  >   echo "node { name: 'y' op: 'If' input: ['training', 'first', 'x'] $(attr Tcond 'type: DT_BOOL')
  >     $(attr Tin 'list { type: [DT_RESOURCE, DT_FLOAT] }') $(attr Tout 'list { type: DT_FLOAT }')
  >     $(attr then_branch 'func { name: "train" }') $(attr else_branch 'func { name: "serve" }') } library {"
  >   branch train "node_def { name: 'w' op: 'AssignVariableOp' input: ['v', 'x'] $float } ret { key: 'y' value: 'r:value:0' }
  >     node_def { name: 'r' op: 'ReadVariableOp' input: ['v', '^w'] $float }"
  >   branch serve "node_def { name: 'r' op: 'ReadVariableOp' input: 'v' $float } ret { key: 'y' value: 'r:value:0' }"
  >   echo }; } > if.pbtxt
  $ answer '' if.pbtxt --constant training=false
  0.5
  $ answer '' if.pbtxt --constant training=true
  error: variable "first" cannot be frozen: node "w" (AssignVariableOp) writes it
  [1]
