  $ . "$TESTDATA/golden/graphs.sh"

A draft lowers unedited.

  $ tfprep prune graph.pbtxt -c config.pbtxt -o model.pb
  $ tfprep config model.pb --batch 3 | tee draft.pbtxt
  # The inputs, which are the module's parameters in this order.
  feed { id { node_name: "x" } shape { dim { size: 3 } dim { size: 4 } } type: DT_FLOAT }
  
  # The outputs, guessed from the graph.
  fetch { id { node_name: "dense/Softmax" } }
  $ tfprep validate draft.pbtxt --graph model.pb

It follows --feed and --fetch, and marks what is left to do.

  $ tfprep config graph.pbtxt --fetch loss --feed 'dense/Relu=[5,3]'
  # The inputs, which are the module's parameters in this order.
  feed { id { node_name: "dense/Relu" } shape { dim { size: 5 } dim { size: 3 } } }
  # To do: put a size in place of each -1.
  feed { id { node_name: "labels" } shape { dim { size: -1 } dim { size: 3 } } type: DT_FLOAT }
  
  # The outputs.
  fetch { id { node_name: "loss" } }
  tfprep: warning: feed "labels:0" needs editing: put a size in place of each -1

From a signature.

  $ tfprep config "$TESTDATA/saved/session" --batch 2 | tee draft.pbtxt
  # The inputs, which are the module's parameters in this order.
  feed { id { node_name: "x" } shape { dim { size: 2 } dim { size: 2 } } name: "x" type: DT_FLOAT }
  
  # The outputs.
  fetch { id { node_name: "y" } name: "y" }
  $ tfprep validate draft.pbtxt --graph "$TESTDATA/saved/session"
