  $ . "$TESTDATA/golden/graphs.sh"

A sound Config passes in silence.

  $ tfprep validate config.pbtxt

Every fault is listed in one run.

  $ cat > bad.pbtxt <<'END'
  > feed { id { node_name: "" } }
  > feed { id { node_name: "a" output_index: -1 } name: "in" }
  > feed { id { node_name: "b" } shape { dim { size: -1 } dim { size: -1 } } name: "in" }
  > feed { id { node_name: "b" } name: "in_data" }
  > feed { id { node_name: "c" } shape { dim { size: 4294967296 } dim { size: 4294967296 } } }
  > END
  $ tfprep validate bad.pbtxt
  bad.pbtxt:1:1: error: this feed names no node
      1 | feed { id { node_name: "" } }
        | ^
    hint: write feed { id { node_name: "NAME" } }
  bad.pbtxt:2:42: error: feed "a:-1" has a negative output_index
      2 | feed { id { node_name: "a" output_index: -1 } name: "in" }
        |                                          ^
  bad.pbtxt:3:30: error: dimension 0 of feed "b:0" is -1, but compiling needs every size
      3 | feed { id { node_name: "b" } shape { dim { size: -1 } dim { size: -1 } } name: "in" }
        |                              ^
    hint: write the batch size there, or pass --batch N
  bad.pbtxt:3:30: error: dimension 1 of feed "b:0" is -1, but compiling needs every size
      3 | feed { id { node_name: "b" } shape { dim { size: -1 } dim { size: -1 } } name: "in" }
        |                              ^
    hint: give the feed its whole shape in place of [?,?]
  bad.pbtxt:5:30: error: feed "c:0" is too large: [4294967296,4294967296] has 2^63 elements or more
      5 | feed { id { node_name: "c" } shape { dim { size: 4294967296 } dim { size: 4294967296 } } 
        |                              ^
  bad.pbtxt:4:24: error: tensor "b:0" is fed twice
      4 | feed { id { node_name: "b" } name: "in_data" }
        |                        ^
  bad.pbtxt:3:80: error: the name "in" is already that of feed "a:-1"
      3 | feed { id { node_name: "b" } shape { dim { size: -1 } dim { size: -1 } } name: "in" }
        |                                                                                ^
  bad.pbtxt:4:36: error: the name "in_data" clashes with an accessor that is generated for the name "in"
      4 | feed { id { node_name: "b" } name: "in_data" }
        |                                    ^
  bad.pbtxt: error: the Config has no fetch, so there is nothing to compute
    hint: add fetch { id { node_name: "NAME" } }, or pass --fetch NAME
  [1]

--batch gives a leading dimension.

  $ sed 's/size: 2/size: -1/' config.pbtxt | tfprep validate --batch 8

A binary Config's faults have an offset and a path.

  $ sed 's/size: 2/size: -1/' config.pbtxt | tfprep convert -o config.pb
  $ tfprep validate config.pb
  config.pb: byte 7 (feed[0].shape): error: dimension 0 of feed "x:0" is -1, but compiling needs every size
    hint: write the batch size there, or pass --batch N
  [1]

Against its graph: a slip, a tensor for a node, and a type and a shape that the graph contradicts.

  $ cat > bad.pbtxt <<'END'
  > feed { id { node_name: "x" } shape { dim { size: 2 } dim { size: 5 } } type: DT_INT32 }
  > feed { id { node_name: "labels:0" } }
  > feed { id { node_name: "dense/Relu" output_index: 1 } }
  > fetch { id { node_name: "dense/Softmx" } }
  > END
  $ tfprep validate bad.pbtxt --graph graph.pbtxt
  bad.pbtxt:2:24: error: "labels:0" names a tensor, where a node is wanted
      2 | feed { id { node_name: "labels:0" } }
        |                        ^
    hint: write node_name: "labels" output_index: 0
  bad.pbtxt:4:25: error: no node is named "dense/Softmx"
      4 | fetch { id { node_name: "dense/Softmx" } }
        |                         ^
    hint: did you mean "dense/Softmax"?
  bad.pbtxt:1:78: error: feed "x:0" is given as DT_INT32, but in the graph it is DT_FLOAT
      1 | feed { id { node_name: "x" } shape { dim { size: 2 } dim { size: 5 } } type: DT_INT32 }
        |                                                                              ^
  bad.pbtxt:1:30: error: feed "x:0" is given the shape [2,5], but in the graph it has [?,4]
      1 | feed { id { node_name: "x" } shape { dim { size: 2 } dim { size: 5 } } type: DT_INT32 }
        |                              ^
  bad.pbtxt:3:51: error: feed "dense/Relu:1" does not exist: its node has 1 output
      3 | feed { id { node_name: "dense/Relu" output_index: 1 } }
        |                                                   ^
  [1]
