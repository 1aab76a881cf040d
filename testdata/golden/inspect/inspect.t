  $ . "$TESTDATA/golden/graphs.sh"

A training graph: the saver, optimiser, summary and initialiser are set aside, and the loss ranks last.

  $ { node x Placeholder 1; node labels Placeholder ''; ATTRS='attr { key: "dtype" value { type: DT_FLOAT } }' node w VariableV2 ''
  >   node zeros Const ''; node w/Assign Assign '' w zeros; node init NoOp '' ^w/Assign
  >   node logits MatMul 1 x w; node probabilities Softmax '' logits; node loss SquaredDifference '' logits labels
  >   node gradients/logits Mul '' loss x; node step ApplyGradientDescent '' w gradients/logits
  >   node tag Const ''; node log ScalarSummary '' tag loss
  >   node file Placeholder ''; node save SaveV2 '' file w; } > train.pbtxt
  $ tfprep inspect train.pbtxt
  15 nodes, 0 functions, 0 bytes of weights
  Producer version 0, for consumers from 0
  Set aside: 2 saver nodes
  Set aside: 2 optimiser nodes
  Set aside: 2 summary nodes
  Set aside: 3 initialiser nodes
  
  Likely inputs
    x:0  Placeholder  f32[...]
    labels:0  Placeholder  f32[...]  (less likely)
  
  Likely outputs
    probabilities:0  Softmax  f32[...]
    loss:0  SquaredDifference  f32[...]  (less likely)
  
  Ops
         3  Placeholder
         2  Const
         1  ApplyGradientDescent
         1  Assign
         1  MatMul
         1  Mul
         1  NoOp
         1  SaveV2
         1  ScalarSummary
         1  Softmax
         1  SquaredDifference
         1  VariableV2
  
  Devices
         2  /device:TPU_REPLICATED_CORE:1
  $ tfprep inspect graph.pbtxt --json
  {
    "versions": {"producer": 2129, "min_consumer": 0},
    "nodes": 9,
    "weight_bytes": 60,
    "set_aside": {"saver": 0, "optimiser": 0, "summary": 0, "initialiser": 0},
    "signatures": {},
    "inputs": [
      {"tensor": "x:0", "node": "x", "op": "Placeholder", "likely": true, "type": "f32", "shape": [null, 4]},
      {"tensor": "labels:0", "node": "labels", "op": "Placeholder", "likely": false, "type": "f32", "shape": [null, 3]}],
    "outputs": [
      {"tensor": "dense/Softmax:0", "node": "dense/Softmax", "op": "Softmax", "likely": true, "type": "f32", "shape": null},
      {"tensor": "loss:0", "node": "loss", "op": "SquaredDifference", "likely": false, "type": "f32", "shape": null}],
    "ops": {"Const": 2, "Placeholder": 2, "BiasAdd": 1, "MatMul": 1, "Relu": 1, "Softmax": 1, "SquaredDifference": 1},
    "devices": {},
    "shardings": {},
    "functions": {}
  }

A SavedModel's signatures.

  $ tfprep inspect "$TESTDATA/saved/module" | sed -n '/^Signature step/,/^$/p'
  Signature step
    input  x  step_x:0  f32[?,?]
    output total  StatefulPartitionedCall_1:0  f32[]
  

Nodes, with their shapes once there is a Config.

  $ tfprep inspect graph.pbtxt --nodes Mat
  dense/MatMul = MatMul(x, dense/kernel) -> f32[...]
  $ tfprep inspect graph.pbtxt --nodes 'dense/[MR]*' -c config.pbtxt
  dense/MatMul = MatMul(x, dense/kernel) -> f32[2,3]
  dense/Relu = Relu(dense/BiasAdd) -> f32[2,3]
  $ tfprep inspect graph.pbtxt --nodes Relu --feed x --fetch dense/Relu --batch 9 --json
  [
    {"name": "dense/Relu", "op": "Relu", "inputs": ["dense/BiasAdd"], "outputs": [{"type": "f32", "shape": [9, 3]}]}
  ]

Names are data.

  $ node 'a\"\n\033[2J&' Placeholder '' > odd.pbtxt
  $ tfprep inspect odd.pbtxt --nodes a
  "a\"\n\033[2J&" = Placeholder() -> f32[...]
  $ tfprep inspect odd.pbtxt --nodes a --json
  [
    {"name": "a\"\u000a\u001b[2J&", "op": "Placeholder", "inputs": [], "outputs": [{"type": "f32", "shape": null}]}
  ]
  $ tfprep dot odd.pbtxt | grep label
    n0 [label="a\"\\012\\033[2J&amp;\nPlaceholder" shape=invhouse color=darkgreen penwidth=2];
