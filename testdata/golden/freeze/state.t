  $ . "$TESTDATA/golden/freeze/helpers.sh"
  $ . "$TESTDATA/golden/graphs.sh"
  $ npy one.npy f4 '' '\0\0\0200\077'

Writes that no fetch can see are dropped: in the graph's function, in one that it calls, in a loop and
in a branch. So is a branch in a function that a computed constant, or a frozen flag, rules out.

  $ agrees state one.npy
  $ tfprep freeze loading/state --to pbtxt | grep -c 'op: "Assign\|DT_RESOURCE'
  0
  [1]

A flag that is fed rules nothing out until it is pinned.

  $ refusal loading/state --signature flag | head -1
  error: variable "in_training" cannot be frozen: node "cond/AssignVariableOp" (AssignVariableOp) writes it
  $ outputs 'loading/state --signature flag --constant training=false' one.npy
  3

A counter is state if it is fetched. So is a variable that a fetch sees only in a later call.

  $ refusal loading/state --signature counted | head -1
  error: variable "count" cannot be frozen: node "AssignAddVariableOp" (AssignAddVariableOp) writes it
  $ outputs 'loading/state --signature counted --fetch y' one.npy
  2
  $ refusal loading/state --signature delayed | grep error
  error: variable "copy" cannot be frozen: node "AssignVariableOp" (AssignVariableOp) writes it
  error: variable "source" cannot be frozen: node "AssignVariableOp_1" (AssignVariableOp) writes it

A variable that is kept is a result, so its writes stay.

  $ outputs 'loading/state --signature counted --fetch y --keep-variables count' one.npy one.npy
  2
  2

Kept variables are listed by their shared names, which is how tfcompile finds them. Either kind of
name will do in a Config, and one name may be of both kinds.

  $ handle() { echo "node { name: '$1' op: 'VarHandleOp' $(attr dtype 'type: DT_FLOAT') $(attr shape 'shape {}') $(attr shared_name "s: '$2'") $3 }
  >   node { name: 'read_$1' op: 'ReadVariableOp' input: '$1' $(attr dtype 'type: DT_FLOAT') }"; }
  $ { handle a b; handle b c; node y Sub '' read_a read_b; } > shared.pbtxt
  $ listing() { printf 'variable { node_name: "%s" type: DT_FLOAT readonly: true } ' "$@" > c.pbtxt; }
  $ npy three.npy f4 '' '\0\0\0100\0100'
  $ for names in 'b c' 'c b' 'a b'; do listing $names; outputs 'shared.pbtxt -c c.pbtxt --fetch y' three.npy one.npy
  >   tfprep freeze shared.pbtxt -c c.pbtxt --fetch y | outputs - three.npy one.npy; done | xargs
  2 2 -2 -2 2 2
  $ listing a b c; refusal shared.pbtxt -c c.pbtxt --fetch y
  error: variable "c" cannot be a parameter: the Config lists the same variable twice
  $ shared_names() { tfprep freeze "$1" --fetch y --keep-variables all --to pbtxt | grep -o 'variable { node_name: "[^"]*"\|^ *s: "[a-z]"' | xargs; }
  $ shared_names shared.pbtxt
  variable { node_name: b variable { node_name: c s: b s: c
  $ { handle a v; handle b v "$(attr container 's: "other"')"; node y Sub '' read_a read_b; } > containers.pbtxt
  $ shared_names containers.pbtxt
  variable { node_name: v variable { node_name: b s: v s: b

The oldest variables do not give their shape, so it comes from the checkpoint.

  $ echo "node { name: 'parts' op: 'Variable' $(attr dtype 'type: DT_FLOAT') $(attr shape 'shape {}') }" > old.pbtxt
  $ node y Neg '' parts >> old.pbtxt
  $ tfprep lower old.pbtxt --checkpoint checkpoint/whole --fetch y --keep-variables all | tfprep hlo signature
  parameter 0 parts.1: f32[2,70]{1,0}
  result: (f32[2,70]{1,0})
