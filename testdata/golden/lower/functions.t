  $ . "$TESTDATA/golden/lower/helpers.sh"

A function is lowered once for each shape that it is called with.

  $ { node p Placeholder ''; node q Placeholder ''; node a flip '' p; node b flip '' a; node c flip '' q
  >   node n Neg '' x | function_def flip n:y:0 | library; } |
  >   lowered --feed 'p=[2]' --feed 'q=[3]' --fetch b --fetch c
  HloModule model
  %flip.4 (parameter.1: f32[2]) -> (f32[2]) {
    %parameter.1 = f32[2] parameter(0)
    %negate.2 = f32[2] negate(%parameter.1)
    ROOT %tuple.3 = (f32[2]) tuple(%negate.2)
  }
  %flip.8 (parameter.5: f32[3]) -> (f32[3]) {
    %parameter.5 = f32[3] parameter(0)
    %negate.6 = f32[3] negate(%parameter.5)
    ROOT %tuple.7 = (f32[3]) tuple(%negate.6)
  }
  ENTRY %main.18 (p.9: f32[2], q.10: f32[3]) -> (f32[2], f32[3]) {
    %p.9 = f32[2] parameter(0)
    %call.11 = (f32[2]) call(%p.9), to_apply=%flip.4
    %get-tuple-element.12 = f32[2] get-tuple-element(%call.11), index=0
    %call.13 = (f32[2]) call(%get-tuple-element.12), to_apply=%flip.4
    %get-tuple-element.14 = f32[2] get-tuple-element(%call.13), index=0
    %q.10 = f32[3] parameter(1)
    %call.15 = (f32[3]) call(%q.10), to_apply=%flip.8
    %get-tuple-element.16 = f32[3] get-tuple-element(%call.15), index=0
    ROOT %tuple.17 = (f32[2], f32[3]) tuple(%get-tuple-element.14, %get-tuple-element.16)
  }

So functions that each call the next twice do not grow with the number of calls, which is 2^40.

  $ doubling() {
  >   node p Placeholder ''; node out "f$1" '' p
  >   { node n Neg '' x | function_def f0 n:y:0
  >     for i in $(seq "$1"); do
  >       { node a "f$((i - 1))" '' x; node b "f$((i - 1))" '' a:y:0; } | function_def "f$i" b:y:0
  >     done; } | library; }
  $ doubling 40 | lowered --feed 'p=[2]' --fetch out | grep -c ' call('
  81
  $ doubling 300 | refused --feed 'p=[2]' --fetch out
  error: cannot lower node "a" (a call): calls, branches and loops nest more than 200 deep
  hint: in function "f101", called by node "a"
  hint: in function "f102", called by node "a"
  hint: in function "f103", called by node "a"
  hint: in function "f300", called by node "out"

An attr placeholder takes the caller's value, or else the function's default, and passes it on.

  $ one='attr { key: "N" value { i: 1 } }'
  $ { node p Placeholder ''; node a outer '' p
  >   ATTRS='attr { key: "at" value { i: 0 } }' node b outer '' p
  >   { ATTRS="$one attr { key: 'axis' value { placeholder: 'where' } }" node n Pack '' x |
  >       SIGNATURE='attr { name: "where" type: "int" }' function_def inner n:output:0
  >     ATTRS='attr { key: "where" value { placeholder: "at" } }' node n inner '' x |
  >       SIGNATURE='attr { name: "at" type: "int" default_value { i: 1 } }' function_def outer n:y:0
  >   } | library; } | lowered --feed 'p=[3]' --fetch a --fetch b | grep ENTRY
  ENTRY %main.25 (p.19: f32[3]) -> (f32[3,1], f32[1,3]) {

An argument may be a list, which an input names whole or by the item.

  $ { node p Placeholder ''; node q Placeholder ''; ATTRS='attr { key: "N" value { i: 2 } }' node out total '' p q
  >   cat <<'EOF'
  > library { function {
  >   signature { name: "total" attr { name: "N" type: "int" } attr { name: "T" type: "type" }
  >     input_arg { name: "xs" type_attr: "T" number_attr: "N" } output_arg { name: "y" type_attr: "T" } }
  >   node_def { name: "sum" op: "AddN" input: "xs"
  >     attr { key: "N" value { placeholder: "N" } } attr { key: "T" value { placeholder: "T" } } }
  >   node_def { name: "less" op: "Sub" input: ["sum:sum:0", "xs:1"] attr { key: "T" value { placeholder: "T" } } }
  >   ret { key: "y" value: "less:z:0" } } }
  > EOF
  > } | lowered --feed 'p=[2]' --feed 'q=[2]' --fetch out
  HloModule model
  %total.6 (parameter.1: f32[2], parameter.2: f32[2]) -> (f32[2]) {
    %parameter.1 = f32[2] parameter(0)
    %parameter.2 = f32[2] parameter(1)
    %add.3 = f32[2] add(%parameter.1, %parameter.2)
    %subtract.4 = f32[2] subtract(%add.3, %parameter.2)
    ROOT %tuple.5 = (f32[2]) tuple(%subtract.4)
  }
  ENTRY %main.12 (p.7: f32[2], q.8: f32[2]) -> (f32[2]) {
    %p.7 = f32[2] parameter(0)
    %q.8 = f32[2] parameter(1)
    %call.9 = (f32[2]) call(%p.7, %q.8), to_apply=%total.6
    %get-tuple-element.10 = f32[2] get-tuple-element(%call.9), index=0
    ROOT %tuple.11 = (f32[2]) tuple(%get-tuple-element.10)
  }

A graph may be a function's body, with its _Arg nodes fed and its _Retval nodes fetched.

  $ index='attr { key: "index" value { i: 0 } }'
  $ { ATTRS=$index node x _Arg ''; node n Neg '' x; ATTRS=$index node y _Retval '' n; } > body.pbtxt
  $ lowered --feed 'x=[2]' --fetch y < body.pbtxt
  HloModule model
  ENTRY %main.4 (x.1: f32[2]) -> (f32[2]) {
    %x.1 = f32[2] parameter(0)
    %negate.2 = f32[2] negate(%x.1)
    ROOT %tuple.3 = (f32[2]) tuple(%negate.2)
  }
  $ refused --fetch y < body.pbtxt
  error: a fetch needs placeholder "x", but it is not fed
  hint: pass it with its shape, as in --feed 'x=[1,28,28]'

Recursion is shown.

  $ { node p Placeholder ''; node out ping '' p
  >   { node a pong '' x | function_def ping a:y:0; node b ping '' x | function_def pong b:y:0; } | library
  > } | refused --feed 'p=[2]' --fetch out
  error: cannot lower node "b" (a call): HLO has no recursion, but functions call each other in a cycle: "ping" -> "pong" -> "ping"
  hint: in function "pong", called by node "a"
  hint: in function "ping", called by node "out"

A fault in a function is reported once, with the way to it. Blocking ops are counted there too,
even in a function whose caller could not be reached.

  $ { node p Placeholder ''; node a bad '' p; node b bad '' p; node c exotic '' a; node d lost '' p
  >   { node product MatMul '' x x | function_def bad product:product:0
  >     node n Custom '' x | function_def exotic n:out:0
  >     node n Neg '' x | function_def lost n:z:0; } | library
  > } | refused --feed 'p=[2]' --fetch b --fetch c --fetch d
  error: cannot lower node "product" (MatMul): input "a" should have rank 2, but is f32[2]
  hint: in function "bad", called by node "b"
  error: function "lost" has nothing that fits its result "y"
  error: op "Custom" is unknown: 1 node, "n" in function "exotic"
