  $ . "$TESTDATA/golden/lower/helpers.sh"
  $ attr() { printf 'attr { key: "%s" value { %s } } ' "$1" "$2"; }
  $ ints() { # NAME DIMS VALUES
  >   echo "node { name: '$1' op: 'Const' $(attr dtype 'type: DT_INT32')"
  >   echo "$(attr value "tensor { dtype: DT_INT32 tensor_shape { $2 } int_val: [$3] }") }"; }
  $ int_node() { node "$1" "$2" '' "${@:3}" | sed s/DT_FLOAT/DT_INT32/; }
  $ first() { refused --feed 'x=[1,2,2,1]' --fetch y | head -1; }

Rank, of a feed and of a constant.

  $ node x Placeholder '' | refused --feed "x=[$(yes 1, | head -n 254 | tr -d '\n')1]" --fetch x
  error: feed "x:0" has 255 dimensions, and the limit is 254
  $ { node x Placeholder ''; ints y "$(yes 'dim { size: 1 }' | head -n 255)" 0; } | first
  error: cannot lower node "y" (Const): attr "value" is not a valid tensor: it has more dimensions than the limit of 254

The tensors of one node, the outputs of a _SwitchN, and the table of a resize.

  $ { node x Placeholder ''; ATTRS=$(attr num 'i: 1048577') node y Unpack '' x; } | first
  error: cannot lower node "y" (Unpack): it has more than 1048576 inputs or outputs
  $ { node x Placeholder ''; ints k '' 0; ATTRS=$(attr num_outs 'i: 4097') node y _SwitchN '' x k; } | first
  error: cannot find the control flow around node "y": its num_outs should be from 1 to 4096
  $ { node x Placeholder ''; ints size 'dim { size: 2 }' 4194305,1; node y ResizeBilinear '' x size; } | first
  error: cannot lower node "y" (ResizeBilinear): resizing an axis from 2 to 4194305 needs too large a table: the limit is 4194304 entries

Folding: one value, and all of them together. An axis must be known at compile time.

  $ folded() { # ELEMENTS LINKS
  >   node x Placeholder ''; ints zero '' 0; ints count '' "$1"; ints one '' 1
  >   echo 'node { name: "v0" op: "Range" input: ["zero", "count", "one"] }'
  >   for i in $(seq "$2"); do int_node "v$i" Neg "v$((i - 1))"; done
  >   int_node axis Min "v$2" zero; node y ExpandDims '' x axis; }
  $ folded 16777217 0 | first
  error: cannot lower node "y" (ExpandDims): input "dim" must be known at compile time, but it cannot be computed: its result is too large: the limit is 64 MiB
  $ folded 16000000 18 | first
  error: cannot lower node "y" (ExpandDims): input "dim" must be known at compile time, but it cannot be computed: the graph's compile-time values together pass the limit of 1 GiB

A function that calls itself.

  $ { node x Placeholder ''; node y again '' x; node n again '' x | function_def again n:y:0 | library; } | first
  error: cannot lower node "n" (a call): HLO has no recursion, but functions call each other in a cycle: "again" -> "again"

Functions that each call the next at two new shapes, which would make 2^40 copies.

  $ { node x Placeholder ''; node y f40 '' x
  >   { node n Neg '' x | function_def f0 n:y:0
  >     for i in $(seq 40); do
  >       { ints front '' 0; ATTRS=$(attr N 'i: 1') node a Pack '' x; ATTRS=$(attr N 'i: 2') node b Pack '' x x
  >         node c "f$((i - 1))" '' a:output:0; node d "f$((i - 1))" '' b:output:0 ^c
  >         node n Neg '' x ^d $(seq -f ^idle%g 200); for k in $(seq 200); do echo "node { name: 'idle$k' op: 'NoOp' }"; done
  >       } | function_def "f$i" n:y:0
  >     done; } | library; } | first
  error: cannot lower node "d" (a call): its functions expand to more than 2097152 nodes

Freezing follows a variable through only so many calls, and into only so many copies of functions.

  $ passes() { # NAME NODES
  >   echo "function { signature { name: '$1' input_arg { name: 'v' type: DT_RESOURCE } attr { name: 'k' type: 'int' } } $2 }"; }
  $ frozen() {
  >   { echo "node { name: 'v' op: 'VarHandleOp' $(attr dtype 'type: DT_FLOAT') $(attr shape 'shape {}') }"; cat; } > calls.pbtxt
  >   tfprep freeze calls.pbtxt --checkpoint "$TESTDATA/saved/checkpoint/model" --fetch y -o out.pb 2>&1 | grep -oE '(warning|error): .*'; }
  $ { echo "node { name: 'y' op: 'f200' input: 'v' }"
  >   { passes f0; for i in $(seq 200); do passes "f$i" "node_def { name: 'n' op: 'f$((i - 1))' input: 'v' }"; done; } | library; } | frozen
  warning: variables are not followed into function "f0": the limit is 200 nested calls
  error: variable "v" cannot be frozen: node "n" (f0) needs it as a variable
  $ { echo "node { name: 'y' op: 'many' input: 'v' }"
  >   { passes f; passes many "$(seq 131072 | sed "s/.*/node_def { name: 'n&' op: 'f' input: 'v' attr { key: 'k' value { i: & } } }/")"; } | library; } | frozen
  warning: variables are not followed into function "f": the limit is 131072 copies of functions
  error: variable "v" cannot be frozen: node "n131072" (f) needs it as a variable

The same goes for the nodes that restore and initialise variables, so that none is missed.

  $ loaded() {
  >   { echo "graph_def { node { name: 'v' op: 'VarHandleOp' $(attr dtype 'type: DT_FLOAT') $(attr shape 'shape {}') }
  >     node { name: 'y' op: 'ReadVariableOp' input: 'v' $(attr dtype 'type: DT_FLOAT') }"; cat; echo "} $1"; } > load.meta
  >   tfprep freeze load.meta --checkpoint none --fetch y -o out.pb 2>&1 | grep -o -m1 'error: .*'; }
  $ init="collection_def { key: 'legacy_init_op' value { node_list { value: 'init' } } }"
  $ deep() { echo "node { name: 'init' op: 'f200' input: 'v' }"
  >   { passes f0; for i in $(seq 200); do
  >     passes "f$i" "node_def { name: 'n' op: 'f$((i - 1))' input: 'v' } control_ret { key: 'n' value: 'n' }"; done; } | library; }
  $ deep | loaded "saver_def { restore_op_name: 'init' }"
  error: variable "v" is given a computed value by the restore op, and not one from the checkpoint
  $ deep | loaded "$init"
  error: cannot lower node "n" (a call): calls, branches and loops nest more than 200 deep

An init op that never ends is stopped.

  $ loops() { echo "function { signature { name: '$1' input_arg { name: 'v' type: DT_RESOURCE } output_arg { name: 'r' type: $2 } }
  >   node_def { name: 'yes' op: 'Const' $(attr dtype 'type: DT_BOOL') $(attr value 'tensor { dtype: DT_BOOL bool_val: true }') }
  >   node_def { name: 'one' op: 'Const' $(attr dtype 'type: DT_FLOAT') $(attr value 'tensor { dtype: DT_FLOAT float_val: 1 }') }
  >   ret { key: 'r' value: '$3' } $4 }"; }
  $ { echo "node { name: 'init' op: 'While' input: 'v' $(attr T 'list { type: DT_RESOURCE }') $(attr cond 'func { name: "c" }') $(attr body 'func { name: "b" }') }"
  >   { loops c DT_BOOL yes:output:0
  >     loops b DT_RESOURCE v "node_def { name: 'w' op: 'AssignVariableOp' input: ['v', 'one:output:0'] $(attr dtype 'type: DT_FLOAT') }"; } | library; } | loaded "$init"
  error: cannot run the while "while.10": the limit is 1048576 iterations

TensorFlow 1 loops inside each other count once each.

  $ nested() { node x Placeholder ''; local from=x i
  >   for i in $(seq "$1"); do
  >     ATTRS=$(attr frame_name "s: 'f$i'") node "enter$i" Enter '' "$from"; node "merge$i" Merge '' "enter$i" "next$i"
  >     node "less$i" Less '' "merge$i" "merge$i"; echo "node { name: 'cond$i' op: 'LoopCond' input: 'less$i' }"
  >     node "switch$i" Switch '' "merge$i" "cond$i"; node "exit$i" Exit '' "switch$i"; from=switch$i:1
  >   done
  >   node inner Neg '' "$from"; from=inner
  >   for i in $(seq "$1" -1 1); do node "next$i" NextIteration '' "$from"; from=exit$i; done; }
  $ nested 200 | lowered --feed 'x=[]' --fetch exit1 | grep -c ' while('
  200
  $ nested 201 | refused --feed 'x=[]' --fetch exit1
  error: cannot find the control flow around node "enter201": loops nest more than 200 deep

The inputs of a Merge that lie under different predicates.

  $ { node x Placeholder ''; for i in $(seq 257); do node "p$i" IsNan '' x; node "s$i" Switch '' x "p$i"; done
  >   ATTRS=$(attr N 'i: 257') node y Merge '' $(seq -f s%g 257); } | refused --feed 'x=[]' --fetch y
  error: cannot lower node "y" (Merge): more than 256 of its inputs, on different predicates, may have a value
