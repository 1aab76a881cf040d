  $ . "$TESTDATA/golden/graphs.sh"
  $ attr() { printf 'attr { key: "%s" value { %s } } ' "$@"; }
  $ feed='feed { id { node_name: "x" } shape { dim { size: 2 } } }'; fetch='fetch { id { node_name: "y" } }'

Each of these passes without --for-tfcompile. What it says with it is tfcompile's own verdict.

  $ judge() {
  >   { node x Placeholder ''; cat; } | sed "s/DT_FLOAT/${TYPE-DT_FLOAT}/g" > g.pbtxt; printf '%s\n' "$@" > c.pbtxt
  >   tfprep validate c.pbtxt --graph g.pbtxt && tfprep validate c.pbtxt --graph g.pbtxt --for-tfcompile 2>&1 | sed '/^ *[0-9]* |/d; s/^[^ ]*: error: //'
  > }
  $ tfprep validate config.pbtxt --graph graph.pbtxt --for-tfcompile

Ops and types, where a fetch needs them, also in a function.

  $ { node y Neg '' x; node unused BesselJ0 '' x; } | judge "$feed" "$fetch"
  $ { node a BesselJ0 '' x; node b BesselJ0 '' a; node y DeepCopy '' b; } | judge "$feed" "$fetch"
  tfcompile refuses node "a" (BesselJ0): it has no kernel for this op, which only tfprep lowers
  tfcompile refuses node "y" (DeepCopy): it has no kernel for this op, which only tfprep lowers
  $ { node y f '' x; echo 'library { function { signature { name: "f" input_arg { name: "a" type: DT_FLOAT } output_arg { name: "r" type: DT_FLOAT } }'
  >   node j BesselJ0 '' a | sed s/^node/node_def/; echo 'ret { key: "r" value: "j:y:0" } } }'; } | judge "$feed" "$fetch"
  tfcompile refuses node "j" (BesselJ0): it has no kernel for this op, which only tfprep lowers
    hint: in function "f"
  $ node y Round '' x | TYPE=DT_INT32 judge "$feed" "$fetch"
  tfcompile refuses node "y" (Round): it has no kernel for this op with T = DT_INT32
  $ node y Neg '' x | TYPE=DT_HALF judge "$feed" "$fetch"
  tfcompile has no C++ type for feed "x:0", which is f16[2]
  tfcompile has no C++ type for fetch "y:0", which is f16[2]
  $ { node 'a b' Neg '' x; node y Neg '' 'a b' ^x; } | judge "$feed" "$fetch"
  tfcompile refuses node "a b" (Neg): its name has a character that TensorFlow forbids
  tfcompile refuses node "y" (Neg): it cannot follow a control edge from a placeholder

Names and fetches.

  $ node y Neg '' x | judge "${feed/shape/name: \"1st\" shape}" "${fetch/id/name: \"a-b\" id}" "$fetch" "${fetch/y/x}" | grep -v hint
  tfcompile needs a C++ identifier to name feed "x:0", and "1st" is none
  tfcompile needs a C++ identifier to name fetch "y:0", and "a-b" is none
  tfcompile refuses fetch "y:0", whose tensor is fetched already
  tfcompile refuses fetch "x:0", whose tensor is fed

Variables.

  $ variable() {
  >   local float=$(attr dtype 'type: DT_FLOAT')
  >   ATTRS=$float$(attr shape 'shape { dim { size: 2 } }' shared_name "s: \"$2\"") node "$1" VarHandleOp ''
  >   ATTRS=$float node write AssignVariableOp '' "$1" x; ATTRS=$float node y ReadVariableOp '' "$1" "${@:3}"
  > }
  $ entry() { echo "variable { node_name: \"$1\" type: DT_FLOAT shape { dim { size: 2 } } $2 }"; }
  $ variable v v ^write | judge "$feed" "$fetch" "$(entry v)"
  $ variable v v | judge "$feed" "$fetch" "$(entry v)"
  tfcompile refuses variable "v": nothing writes it, and it is not readonly
    hint: add readonly: true
  $ variable a/v a/v | judge "$feed" "$fetch" "$(entry a/v 'readonly: true name: "v"')"
  $ variable a/v a/v | judge "$feed" "$fetch" "$(entry a/v 'readonly: true')"
  tfcompile needs a C++ identifier to name variable "a/v", and "a/v" is none
    hint: give it a `name` of letters, digits and "_", with no digit first
  $ variable v s | judge "$feed" "$fetch" "$(entry v 'readonly: true')"
  tfcompile finds variable "v" only by its shared_name, which the Config does not list
    hint: make its node_name "s"

What only tfprep reads or fills in.

  $ echo "${feed/2/-1} $fetch" > c.txt; tfprep validate c.txt --batch 2 --for-tfcompile 2>&1 | grep error
  c.txt: error: TensorFlow would refuse this file: it is text, and its name does not end in .pbtxt
  c.txt:1:30: error: tfcompile has no --batch, so feed "x:0" needs its first size in the Config
