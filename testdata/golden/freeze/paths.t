  $ . "$TESTDATA/golden/freeze/helpers.sh"
  $ y() { tfprep lower "$@" -o m.pb && tfprep hlo run m.pb ones.npy -o out && values f4 out.0.npy; }

A serving folder stands for its newest version, by number. One with no model yet is passed over.
The depfile lists the folder, which a new version changes.

  $ mkdir -p served/11 served/tmp; cp -r module served/9; cp -r session served/10
  $ y served --batch 1 --depfile m.d
  served: warning: taking the newest version, "served/10"
  61 62 63 64
  $ cat m.d
  m.pb: served served/10/saved_model.pb served/10/variables/variables.index served/10/variables/variables.data-00000-of-00002 served/10/variables/variables.data-00001-of-00002
  $ tfprep inspect served/ 2>&1 > /dev/null
  served/: warning: taking the newest version, "served/10"
  $ tfprep lower served/11
  served/11: error: cannot read it as a file: Is a directory
    hint: a SavedModel's folder would hold saved_model.pb or saved_model.pbtxt
  [3]

A `checkpoint` state file, or its folder, stands for the checkpoint that it names.

  $ printf 'model_checkpoint_path: "model"\r\nall_model_checkpoint_paths: "old"\r\n' > checkpoint/checkpoint
  $ y checkpoint/model.meta --checkpoint checkpoint/checkpoint --batch 1 --fetch y
  checkpoint/checkpoint: warning: taking the checkpoint that it names, "checkpoint/model"
  61 62 63 64
  $ y checkpoint/model.meta --checkpoint checkpoint --batch 1 --fetch y
  checkpoint/checkpoint: warning: taking the checkpoint that it names, "checkpoint/model"
  61 62 63 64

As the graph, it stands for that checkpoint's .meta file, which `lower` freezes unasked.

  $ y checkpoint --batch 1 --fetch y
  checkpoint/checkpoint: warning: taking the checkpoint that it names, "checkpoint/model"
  61 62 63 64
  $ y checkpoint/model.meta --batch 1 --fetch y
  61 62 63 64

A path from another machine is looked for beside the file.

  $ for path in /gone/run/model 'C:\\run\\model'; do
  >   printf 'model_checkpoint_path: "%s"\n' "$path" > checkpoint/checkpoint
  >   y checkpoint/checkpoint --batch 1 --fetch y
  > done
  checkpoint/checkpoint: warning: taking the checkpoint that it names, "checkpoint/model"
  61 62 63 64
  checkpoint/checkpoint: warning: taking the checkpoint that it names, "checkpoint/model"
  61 62 63 64
  $ echo 'model_checkpoint_path: "lost"' > checkpoint/checkpoint
  $ y checkpoint/model.meta --checkpoint checkpoint --batch 1 --fetch y
  checkpoint/checkpoint: warning: taking the checkpoint that it names, "checkpoint/lost"
  checkpoint/lost.index: error: cannot read it: No such file or directory
  [3]
  $ y checkpoint --batch 1 --fetch y
  checkpoint/checkpoint: error: expected a GraphDef, but this is part of a checkpoint
    hint: `tfprep freeze GRAPH` takes the files' prefix after --checkpoint
  [1]
  $ : > checkpoint/checkpoint; y checkpoint/model.meta --checkpoint checkpoint --batch 1 --fetch y
  checkpoint/checkpoint: error: it is empty, so it names no checkpoint
  [1]

A folder's name does not say what is in it.

  $ mv checkpoint my.data-set; frozen() { tfprep freeze my.data-set/model.meta --feed 'x=[1,2]' --fetch y -o m.pb "$@"; }
  $ echo 'model_checkpoint_path: "model"' > my.data-set/checkpoint; frozen --checkpoint my.data-set
  my.data-set/checkpoint: warning: taking the checkpoint that it names, "my.data-set/model"
  $ echo 'model_checkpoint_path: ""' > my.data-set/checkpoint; frozen --checkpoint my.data-set
  my.data-set/checkpoint: error: its model_checkpoint_path is empty, so it names no checkpoint
  [1]

A sparse input or output is an obstacle only if it is needed.

  $ . "$TESTDATA/golden/graphs.sh"
  $ dense() { echo "$1 { key: '$2' value { name: '$3:0' dtype: DT_FLOAT tensor_shape {} } }"; }
  $ sparse() { echo "$1 { key: '$2' value { coo_sparse { values_tensor_name: '$3:0' } } }"; }
  $ { echo 'meta_graphs { graph_def {'
  >   node x Placeholder ''; node parts Placeholder ''; node y Neg '' x; node z Neg '' parts
  >   echo "} signature_def { key: 'serving_default' value {"
  >   dense inputs x x; sparse inputs sparse_in parts
  >   dense outputs of_x y; dense outputs of_parts z; sparse outputs sparse_out z
  >   echo '} } }'; } > sparse.pbtxt
  $ signature() { tfprep lower sparse.pbtxt "$@" -o m.pb 2> log && tfprep hlo signature m.pb; grep -oE '(error|hint): .*' log; true; }
  $ signature --fetch of_x
  parameter 0 x.1: f32[]
  result: (f32[])
  $ signature --fetch of_parts --feed 'parts=[3]'
  parameter 0 x.1: f32[]
  parameter 1 parts.2: f32[3]{0}
  result: (f32[3]{0})
  $ signature --fetch of_parts
  error: input "sparse_in" is sparse or composite, and HLO holds only dense tensors
  $ signature --fetch of_x --fetch sparse_out
  error: output "sparse_out" is sparse or composite, and HLO holds only dense tensors
  $ signature
  error: output "sparse_out" is sparse or composite, and HLO holds only dense tensors
  hint: choose the others with --fetch KEY
  error: input "sparse_in" is sparse or composite, and HLO holds only dense tensors
