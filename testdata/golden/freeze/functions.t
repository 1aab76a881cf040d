  $ . "$TESTDATA/golden/freeze/helpers.sh"

Feeds and fetches are in the order of their keys, and named after them. No variable is left.

  $ tfprep freeze module --batch 1 --to pbtxt > frozen.txt; grep '^#| config' frozen.txt
  #| config { feed { id { node_name: "serving_default_row" } shape { } name: "row" type: DT_INT32 } feed { id { node_name: "serving_default_x" } shape { dim { size: 1 } dim { size: 2 } } name: "x" type: DT_FLOAT } fetch { id { node_name: "StatefulPartitionedCall" } name: "chosen_row" } fetch { id { node_name: "StatefulPartitionedCall" output_index: 1 } name: "looped" } }
  $ grep -c 'DT_RESOURCE\|Variable' <(grep 'op:\|type:' frozen.txt | grep -v 'op: "Identity"')
  0
  [1]

Variables reach a loop, a branch and a gather. The answers are TensorFlow's.

  $ tfprep lower frozen.txt -o model.pb; tfprep hlo run model.pb two.npy ones.npy -o out; values f4 out.?.npy
  100 200
  4 9

Any graph command takes the folder.

  $ tfprep lower module/ --batch 1 -o direct.pb; cmp direct.pb model.pb
  $ tfprep prune module --batch 1 --fetch looped --to pbtxt | grep -o 'fetch {.*'
  fetch { id { node_name: "StatefulPartitionedCall" output_index: 1 } name: "looped" } }

An unknown size names the input and the flag.

  $ tfprep freeze module
  tfprep: error: input "x" has the shape [?,2], but compiling needs every size
    hint: pass --batch N
  [1]
  $ tfprep freeze module --signature step --batch 1
  tfprep: error: input "x" has the shape [1,?], but compiling needs every size
    hint: pass --feed 'x=[1,?]', with the sizes filled in
  [1]
  $ tfprep freeze module --feed 'y=[1,2]' --batch 1
  tfprep: error: "y" is neither an input of the signature nor a node
    hint: there is the input "row"
    hint: there is the input "x"
  [1]

A wrong signature or tag lists the choices.

  $ tfprep freeze module --signature stop
  module/saved_model.pb: error: the model has no signature "stop"
    hint: there is --signature "serving_default"
    hint: there is --signature "step"
  [1]
  $ tfprep freeze session --tags serve
  session/saved_model.pb: error: no graph has exactly the tags "serve"
    hint: there is --tags "serve,cpu"
  [1]

A variable that is written cannot be frozen, but can be kept.

  $ tfprep freeze module --signature step --feed 'x=[1,2]' 2>&1 | grep -o '\(error\|hint\): .*'
  error: variable "count" cannot be frozen: node "AssignAddVariableOp" (AssignAddVariableOp) writes it
  hint: to make it a parameter and a result, pass --keep-state, or --keep-variables "count"
  $ tfprep lower module --signature step --feed 'x=[1,2]' --keep-variables count --variables-out kept -o step.pb
  $ tfprep hlo run step.pb ones.npy kept/count.npy -o step; values f4 step.0.npy; values d4 step.1.npy
  10
  6
  $ tfprep freeze module --signature step --feed 'x=[1,2]' --keep-variables all --to pbtxt | grep -o 'variable {.*'
  variable { node_name: "count" name: "count" shape { } type: DT_INT32 } variable { node_name: "scale" name: "scale" shape { dim { size: 2 } } type: DT_FLOAT readonly: true } }
  $ tfprep freeze module --batch 1 --keep-variables cuont
  tfprep: error: no variable is named "cuont"
    hint: did you mean "count"?
  [1]

An output may be fetched twice. A signature that is asked for must exist, even beside a Config.

  $ tfprep lower module --batch 1 --fetch looped --fetch looped --constant row=1 | tfprep hlo signature
  parameter 0 x.37: f32[1,2]{1,0}
  result: (f32[1,2]{1,0}, f32[1,2]{1,0})
  $ tfprep config module --batch 1 | tfprep freeze module -c - --signature stop 2>&1 | head -1
  module/saved_model.pb: error: the model has no signature "stop"
