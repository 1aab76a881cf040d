  $ . "$TESTDATA/golden/freeze/helpers.sh"
  $ . "$TESTDATA/golden/graphs.sh"

An initialiser that scatters, assigns a slice, branches, loops, calls a function, and gives a variable
another shape. What else it does, such as drawing random numbers, does not matter to these outputs.

  $ agrees initialiser

A main op on reference variables, with TensorFlow 1's branches and loops, an optimiser's step, a local
variable and a table. A read that follows a write sees it.

  $ agrees main_op keys.npy

A kept variable starts from the same value.

  $ tfprep freeze loading/initialiser --keep-variables grown,looped --variables-out kept -o kept.pb
  $ values f4 kept/grown.npy kept/looped.npy
  0 1 2 3
  8 16 24

What cannot be computed is refused, unless the variable becomes a parameter.

  $ refusal loading/initialiser --signature random
  error: node "random_uniform/RandomUniform" draws random numbers, which differ from run to run
  error: cannot compute what loading the model leaves in variable "random"
  hint: to make a variable a parameter, pass --keep-variables NAME
  $ refusal loading/initialiser --signature looked_up | grep error
  error: cannot lower node "hash_table (loading)" (HashTableV2): its keys are of type string, and only integers can be looked up
  error: cannot compute what loading the model leaves in variable "looked_up"
  $ tfprep lower loading/initialiser --signature random --keep-variables random | tfprep hlo signature | grep -c '^parameter'
  1

A checkpoint's graph names its init op in one of three collections, of which the first counts. The
variable `first` is saved as 0.5.

  $ variable() { echo "node { name: '$1' op: 'VariableV2' $(attr dtype 'type: DT_FLOAT') $(attr shape 'shape {}') }"; }
  $ number() { echo "node { name: '$1' op: 'Const' $(attr dtype 'type: DT_FLOAT') $(attr value "tensor { dtype: DT_FLOAT float_val: $2 }") }"; }
  $ collection() { echo "collection_def { key: '$1' value { node_list { value: [$2] } } }"; }
  $ loaded() {
  >   { echo 'graph_def {'; variable first; variable unsaved; number one 1; number ten 10; node x Placeholder ''
  >     node plus_1 AssignAdd '' first one; node plus_10 AssignAdd '' first ten; node plus_x AssignAdd '' first x
  >     node early Assign '' first unsaved; echo "} $*"; } > init.meta
  >   outputs 'init.meta --checkpoint checkpoint/model --fetch first' 2>&1 | grep -v '^ \|warning' | sed 's/.*error: //'; }
  $ loaded "$(collection table_initializer "'plus_1', 'plus_10'")"
  11.5
  $ loaded "$(collection table_initializer "'plus_1'") $(collection legacy_init_op "'plus_10'")"
  10.5
  $ loaded "$(collection saved_model_main_op "'plus_1:0'") $(collection legacy_init_op "'plus_10'")"
  1.5
  $ loaded "$(collection legacy_init_op "'plus_x'")"
  the init op needs placeholder "x", which loading does not feed
  cannot compute what loading the model leaves in variable "first"
  $ loaded "$(collection legacy_init_op "'early'")"
  cannot lower node "early/read" (ReadVariableOp): it reads the variable "unsaved (loading)", which has no value yet
  cannot compute what loading the model leaves in variable "first"

Functions that each call the next twice are followed once each, with or without a saver.

  $ calls() { echo "node_def { name: '$1' op: '$2' input: ['v', $3] } control_ret { key: '$1' value: '$1' }"; }
  $ takes() { echo "function { signature { name: '$1' input_arg { name: 'v' type: DT_RESOURCE }
  >   input_arg { name: 'x' type: DT_FLOAT } output_arg { name: 'y' type: DT_FLOAT } } ret { key: 'y' value: '$2' } $3 }"; }
  $ { echo "node { name: 'first' op: 'VarHandleOp' $(attr dtype 'type: DT_FLOAT') $(attr shape 'shape {}') }"
  >   number x 3; echo "node { name: 'y' op: 'f40' input: ['first', 'x'] } library {"
  >   takes f0 r:value:0 "node_def { name: 'r' op: 'ReadVariableOp' input: 'v' $(attr dtype 'type: DT_FLOAT') }"
  >   for i in $(seq 40); do takes "f$i" b:y:0 "$(calls a "f$((i - 1))" "'x'") $(calls b "f$((i - 1))" "'a:y:0'")"; done
  >   echo }; } > twice.pbtxt
  $ tfprep freeze twice.pbtxt --checkpoint checkpoint/model --fetch y --to pbtxt 2> /dev/null | grep -c 'function {\|op: "Const"'
  43
  $ tfprep freeze twice.pbtxt --checkpoint checkpoint/model --fetch y --constant x=1 --to pbtxt 2> /dev/null | grep -c 'function {'
  41

A checkpoint may have more shards than there may be open files.

  $ cp loading/shards.index .
  $ for n in $(seq 0 39); do printf "\\$(printf %o "$n")" > "shards.data-$(printf %05d "$n")-of-00040"; variable "v$n"; done |
  >   sed s/DT_FLOAT/DT_INT8/ > shards.pbtxt
  $ ATTRS=$(attr N 'i: 40') node y Pack '' $(seq -f v%g 0 39) | sed s/DT_FLOAT/DT_INT8/ >> shards.pbtxt
  $ (ulimit -n 24; tfprep lower shards.pbtxt --checkpoint shards --fetch y -o shards.pb 2> /dev/null)
  $ tfprep hlo run shards.pb -o shards; values d1 shards.0.npy | cmp - <(seq 0 39 | xargs)
