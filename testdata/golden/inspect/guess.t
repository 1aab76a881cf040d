  $ . "$TESTDATA/golden/graphs.sh"
  $ guess() { tfprep inspect | sed -n '/^Likely inputs/,/^Ops/{/^  /p}'; }
  $ attr() { printf 'attr { key: "%s" value { %s } } ' "$@"; }
  $ op() { node "$1" "$2" '' "${@:3}"; }
  $ rows() { echo "shape { dim { size: $1 } dim { size: $2 } }"; }
  $ input() { ATTRS=$(attr shape "$(rows -1 3)") op x Placeholder; }
  $ weight() { ATTRS=$(attr dtype 'type: DT_FLOAT' value "tensor { dtype: DT_FLOAT tensor_$(rows 3 3) float_val: 2 }") op "$1" Const; }
  $ variable() { ATTRS=$(attr dtype 'type: DT_FLOAT') op "$1" VariableV2; op "$1/read" Identity "$1"; }

A model that is trained from an iterator. The labels, the iterator's handle and the loss are less
likely, and the optimiser's slots and the pipeline's own nodes are no outputs at all.

  $ iterator() {
  >   op handle Placeholder; op iterator IteratorFromStringHandleV2 handle; op name IteratorToStringHandle iterator
  >   ATTRS=$(attr output_types 'list { type: [DT_INT32, DT_FLOAT] }' output_shapes "list { shape { dim { size: -1 } } $(rows -1 3) }") \
  >     op next IteratorGetNext iterator
  > }
  $ { iterator; variable w; variable w/Adam; op z MatMul next:1 w/read; op y Softmax z; op picked Pow y next; op Sum Sum picked
  >   op gradients/Sum_grad/Tile Tile picked; op step ApplyAdam w w/Adam gradients/Sum_grad/Tile; } | guess
    next:1  IteratorGetNext  f32[?,3]
    handle:0  Placeholder  f32[...]  (less likely)
    next:0  IteratorGetNext  s32[?]  (less likely)
    y:0  Softmax  f32[...]
    Sum:0  Sum  f32[...]  (less likely)
  $ { iterator; op y Softmax next:1; } > model.pbtxt; tfprep config model.pbtxt --batch 5 | tee draft.pbtxt
  # The inputs, which are the module's parameters in this order.
  feed { id { node_name: "next" output_index: 1 } shape { dim { size: 5 } dim { size: 3 } } type: DT_FLOAT }
  
  # The outputs, guessed from the graph.
  fetch { id { node_name: "y" } }
  $ tfprep validate draft.pbtxt --graph model.pbtxt

A queue gives the shape of an element, and the op how many it takes.

  $ types=$(attr component_types 'list { type: DT_FLOAT }')
  $ for take in QueueDequeueV2 QueueDequeueManyV2 QueueDequeueUpTo; do
  >   { ATTRS=$types$(attr shapes "list { $(rows 2 3) }") op queue FIFOQueueV2; op size QueueSizeV2 queue
  >     ATTRS=$(attr value 'tensor { dtype: DT_INT32 int_val: 8 }') op n Const
  >     ATTRS=$types op batch $take queue n; op y Neg batch; } | guess
  > done
    batch:0  QueueDequeueV2  f32[2,3]
    y:0  Neg  f32[...]
    batch:0  QueueDequeueManyV2  f32[8,2,3]
    y:0  Neg  f32[...]
    batch:0  QueueDequeueUpTo  f32[?,2,3]
    y:0  Neg  f32[...]

Probabilities are an output though a second head reads them; but not twice, and not in attention.

  $ { input; weight w; op p Softmax x; op head MatMul p w; op value Tanh head; } | guess
    x:0  Placeholder  f32[?,3]
    p:0  Softmax  f32[...]
    value:0  Tanh  f32[...]
  $ { input; op p Softmax x; op out Identity p; op class Neg p; } | guess
    x:0  Placeholder  f32[?,3]
    out:0  Identity  f32[...]
    class:0  Neg  f32[...]
  $ { input; op p Softmax x; op dropped Neg p; op mixed BatchMatMulV2 dropped x; op y Tanh mixed; } | guess
    x:0  Placeholder  f32[?,3]
    y:0  Tanh  f32[...]

An input reaches the result of a loop only by its back edge.

  $ { input; weight w; op enter Enter w; op each Enter x; op merge Merge enter again; op more LoopCond merge
  >   op switch Switch merge more; op gate Sigmoid switch:1; op sum Add gate each; op again NextIteration sum
  >   op last Exit switch; op y Tanh last; } | guess
    x:0  Placeholder  f32[?,3]
    y:0  Tanh  f32[...]

Keras 1 leaves its learning phase to be fed, and Keras 2 gives it a default. A branch's pivots are no outputs.

  $ dropout() {
  >   input; op cond/Switch Switch keras_learning_phase keras_learning_phase | sed s/DT_FLOAT/DT_BOOL/
  >   op cond/switch_f Identity cond/Switch; op cond/switch_t Identity cond/Switch:1; op cond/pred_id Identity keras_learning_phase
  >   op cond/x Switch x keras_learning_phase; op cond/drop Neg cond/x:1
  >   ATTRS=$(attr N 'i: 2') op cond/Merge Merge cond/x cond/drop; op y Softmax cond/Merge
  > }
  $ { dropout; op keras_learning_phase Placeholder | sed s/DT_FLOAT/DT_BOOL/; } > keras1.pbtxt; guess < keras1.pbtxt
    x:0  Placeholder  f32[?,3]
    keras_learning_phase:0  Placeholder  pred[...]  (a training flag: pass --constant "keras_learning_phase"=false)
    y:0  Softmax  f32[...]
  $ tfprep config keras1.pbtxt --batch 1 | tee draft.pbtxt
  # The inputs, which are the module's parameters in this order.
  feed { id { node_name: "x" } shape { dim { size: 1 } dim { size: 3 } } type: DT_FLOAT }
  # A training flag. For inference, lower with --constant "keras_learning_phase"=false.
  feed { id { node_name: "keras_learning_phase" } shape { } type: DT_BOOL }
  
  # The outputs, guessed from the graph.
  fetch { id { node_name: "y" } }
  $ tfprep lower keras1.pbtxt -c draft.pbtxt --constant "keras_learning_phase"=false --to hlo | grep -cE 'negate|pred\['
  0
  [1]
  $ tfprep lower keras1.pbtxt --feed 'x=[1,3]' --fetch y 2>&1 | grep hint
    hint: it is a training flag: for inference, pass --constant "keras_learning_phase"=false
  $ { dropout; ATTRS=$(attr value 'tensor { dtype: DT_BOOL }') op off Const
  >   ATTRS=$(attr dtype 'type: DT_BOOL' shape 'shape { }') op keras_learning_phase PlaceholderWithDefault off; } | tfprep config --batch 1
  # The inputs, which are the module's parameters in this order.
  feed { id { node_name: "x" } shape { dim { size: 1 } dim { size: 3 } } type: DT_FLOAT }
  
  # These have defaults, and may be fed too.
  # A training flag. For inference, lower with --constant "keras_learning_phase"=false.
  # feed { id { node_name: "keras_learning_phase" } shape { } type: DT_BOOL }
  
  # The outputs, guessed from the graph.
  fetch { id { node_name: "y" } }
